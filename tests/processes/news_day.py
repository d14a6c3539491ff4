"""Five fictional stories, and a stream of posts about them and about nothing much."""

import random
import threading
from datetime import UTC, datetime

from newsrooms.local.standins.site import SiteArticle
from tests.factories import FERRY_VOICES, HEADLINE

STORIES = {
    "FerryStrike": HEADLINE,
    "LibraryFire": "Fire destroys the roof of the central library",
    "EstuaryWhale": "Whale stranded in the estuary is rescued by divers",
    "TramFares": "Tram fares will double in the spring, council says",
    "CheeseFestival": "Cheese festival draws record crowds to the market",
}
REMARKS = ["Just heard", "Hard to believe", "Big news in town", "Well then", "Look at this"]
PASTIMES = ["knitting", "chess", "birding", "cycling", "pottery", "jazz"]
SHARERS = 24  # enough for the rule that every newsroom starts with
POSTS_A_SECOND = 100


class NewsDay:
    def __init__(self, site, bluesky):
        self.site, self.bluesky = site, bluesky
        self.over = threading.Event()
        self.chatter = threading.Thread(target=self._chat, daemon=True)

    def address(self, tag):
        return f"{self.site.url}/{tag.lower()}"

    def publish(self, tag):
        """An article, and talk of it that is enough for a tag but not for an alert."""
        headline = STORIES[tag]
        body = f"{headline}. People in the town spoke of little else this morning."
        self.site.articles.append(SiteArticle(tag.lower(), headline, "", body, datetime.now(UTC)))
        for number, remark in enumerate(REMARKS):
            self.bluesky.post(f"{remark}: {headline.lower()} #{tag}", f"{tag.lower()}{number}")

    def share(self, tag, people=SHARERS):
        for number in range(people):
            self.bluesky.post(self.address(tag), f"reader{tag.lower()}{number}")

    def end(self):
        self.over.set()
        self.chatter.join()

    def _chat(self):
        chance = random.Random(0)
        words = sorted({word for voice in FERRY_VOICES for word in voice.split()})
        words = [word[::-1] for word in words if word.isalpha()]  # so that they mean nothing
        while not self.over.wait(1 / POSTS_A_SECOND):
            text = f"{' '.join(chance.sample(words, 5))} #{chance.choice(PASTIMES)}"
            self.bluesky.post(text, f"local{chance.randrange(300)}")
