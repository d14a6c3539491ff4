from django.test import Client

from newsrooms.api.models import Token


class Api:
    """An integration with a token of its own."""

    def __init__(self, **token):
        self.token = Token(name="tests", **token)
        self.secret = self.token.issue()
        self.headers = {"Authorization": f"Token {self.secret}"}

    def get(self, path, **query):
        return Client().get(
            path if "://" in path else f"/api/v1/{path}", query, headers=self.headers
        )

    def post(self, path, body, **extra):
        return Client().post(
            f"/api/v1/{path}", body, "application/json", headers=self.headers, **extra
        )

    def results(self, path, **query):
        response = self.get(path, **query)
        assert response.status_code == 200, response.text
        return response.json()["results"]

    def ids(self, path, **query):
        return [row["id"] for row in self.results(path, **query)]

    def every_row(self, path, **query):
        page = self.get(path, **query).json()
        yield from page["results"]
        while page["next"]:
            page = self.get(page["next"]).json()
            yield from page["results"]
