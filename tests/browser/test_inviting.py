from playwright.sync_api import expect

FITS = "document.documentElement.scrollWidth <= innerWidth"


def test_inviting_a_colleague_from_a_phone(page, live_server, settings):
    settings.PUBLIC_URL = live_server.url
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/admin/auth/user/add/")
    page.get_by_label("Name").fill("Ana Byrne")
    page.get_by_label("Email address").fill("ana@lantern.example")
    page.get_by_label("Editor.").check()
    assert page.evaluate(FITS)
    page.get_by_role("button", name="Save", exact=True).click()
    link = page.locator(".people-link").inner_text()
    assert page.evaluate(FITS)

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("New password").fill("tide table ferry horn")
    page.get_by_label("The same again").fill("tide table ferry horn")
    page.get_by_role("button", name="Save and log in").click()
    expect(page).to_have_url(f"{live_server.url}/admin/")
    page.goto("/admin/alerts/channel/")
    expect(page.get_by_text("Add a channel to have alerts sent")).to_be_visible()
    page.goto("/admin/auth/user/")
    expect(page.get_by_text("Your role does not allow this")).to_be_visible()
