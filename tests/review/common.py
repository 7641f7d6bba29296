"""A small treebank, its rules, and ways to use their review."""

import html
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import harmonize
from harmonize.review.access import Access
from harmonize.review.app import create_app
from harmonize.review.opening import of_rules
from tests.helpers import COMMAND, cells, sentence, write

RULES = """\
# Ours, since the spring.
version: 1
rules:
  # Possessives are pronouns.
  - name: tag   # agreed on the list
    description: Tag possessives PRON.
    match: {w: {upos: DET, form: [my, her]}}
    set: {w: {upos: PRON}}

  - name: label
    match: {w: {upos: PRON, deprel: det}}
    set: {w: {deprel: 'nmod:poss'}}
# The end.
"""
POSSESSIVES = ["my"] * 5 + ["her"] * 2


def treebank(forms=POSSESSIVES):
    return "".join(
        sentence(f"{form} DET 2 det / cat NOUN 0 root", f"# sent_id = s{number}\n# text = {form} cat\n")
        for number, form in enumerate(forms, 1)
    )


def files(rules=RULES, text=None):
    return write("rules.yaml", rules), write("source.conllu", text or treebank())


def converted(column="upos"):
    """What `convert` gives the first word of each sentence."""
    return cells(harmonize.convert(Path("source.conllu"), Path("rules.yaml")).output, column)[::2]


class Visitor:
    """Uses the routes as the page's script does."""

    def __init__(self, routes=None):
        self.access = Access()
        self.client = create_app(routes or of_rules(*files()), self.access).test_client()
        self.version = self.address = None

    def get(self, route="/", **query):
        response = self.client.get(route, query_string=query | {"token": self.access.token})
        assert response.status_code == 200, response.text
        self.version = re.search(r'data-version="(.*?)"', response.text)[1]
        self.address = html.unescape(re.search(r'data-decide="(.*?)"', response.text)[1])
        return response.text.partition("<main>")[2].partition("</main>")[0]

    def text(self, route="/", **query):
        return " ".join(html.unescape(re.sub("<.*?>", "", self.get(route, **query))).split())

    def post(self, route="/decide", *, code=200, **form):
        """From the page that was shown last."""
        response = self.client.post(
            self.address.replace("/decide", route), data=form | {"version": self.version}
        )
        assert response.status_code == code, response.text
        return response.json if code == 200 else response.text

    def decide(self, **form):
        self.get()
        return self.post(**form)["message"]


@contextmanager
def served(*arguments):
    """The command's address. The server is killed, and so has no chance to save anything at the end."""
    command = [*COMMAND, "review", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@contextmanager
def reviewing(browser, *arguments):
    with served(*arguments) as address:
        page, trouble = browser.new_page(), []
        page.on("pageerror", trouble.append)
        page.goto(address)
        page.wait_for_selector("main:not(.busy) #bar:is(:not([data-check]), :has(#errors))")
        yield page
    assert trouble == []


def press(page, *keys):
    """The page shows whatever goes wrong in its script as a message, so each key must leave none."""
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("main:not(.busy)")
        assert page.locator("#message.failed").all_inner_texts() == []
