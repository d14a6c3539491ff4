import pytest

from ingestion.text.language import language_code, language_of


@pytest.mark.parametrize("declared", ["", "en", "de"])
@pytest.mark.parametrize(
    "headline",
    [
        "Ferry strike closes the harbour",
        "FERRY STRIKE LATEST",
        "Taoiseach Micheál Martin visits Dún Laoghaire",
        "SINN FÉIN TD PÁDRAIG Ó SÚILLEABHÁIN QUITS DÁIL",
        "Real Madrid 2 Borussia Dortmund 1",
        "Maria Rossi obituary",
        "Déjà vu",
        "2026",
        "🙂",
        "",
    ],
)
def test_short_english_full_of_foreign_names_is_english(headline, declared):
    assert language_of(headline, declared) == "en"


@pytest.mark.parametrize("declared", ["", "en"])
@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Fährleute legen die Arbeit nieder, der Hafen bleibt geschlossen", "de"),
        ("La grève des marins paralyse le port depuis ce matin", "fr"),
        ("Tá an calafort dúnta mar gheall ar stailc na n-oibrithe", "ga"),
        ("Забастовка моряков закрыла порт", "ru"),
        ("フェリーのストライキで港が閉鎖", "ja"),
    ],
)
def test_the_text_outweighs_the_feeds_declaration(text, language, declared):
    assert language_of(text, declared) == language


def test_a_declaration_decides_a_doubtful_case():
    found = [language_of("Streik legt Hafen lahm", declared) for declared in ("", "de")]
    assert found == ["en", "de"]


@pytest.mark.parametrize(
    ("tag", "code"), [("pt-BR", "pt"), (" EN_us", "en"), ("English", ""), ("", ""), ("\0", "")]
)
def test_language_tags(tag, code):
    assert language_code(tag) == code
