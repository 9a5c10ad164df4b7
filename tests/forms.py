"""A page's forms as a browser would send them."""

from html.parser import HTMLParser
from typing import NamedTuple


class Form(NamedTuple):
    action: str
    fields: dict
    buttons: list


class FormParser(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.url_args, self.forms, self.form, self.inside = address, [], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "form" and given.get("method", "").lower() == "post":
            self.form = Form(given.get("action") or self.url_args, {}, [])
            self.forms.append(self.form)
        elif not self.form:
            return
        elif tag == "input" and name and (given.get("type") not in ("checkbox", "radio", "file") or "checked" in given):
            self.form.fields[name] = given.get("value") or ("on" if "checked" in given else "")
        elif tag in ("textarea", "select"):
            self.inside = tag, name
            self.form.fields[name] = None
        elif tag == "option" and ("selected" in given or self.form.fields[self.inside[1]] is None):
            self.form.fields[self.inside[1]] = given["value"]
        elif tag == "button":
            self.form.buttons.append(name)

    def handle_data(self, data):
        if self.inside and self.inside[0] == "textarea":
            self.form.fields[self.inside[1]] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.form = None if tag == "form" else self.form
        self.inside = None if tag in ("textarea", "select") else self.inside


def forms_in(response):
    parser = FormParser(response.request["PATH_INFO"])
    parser.feed(response.content.decode())
    return parser.forms


class Tab:
    """A page that was opened once, and whose form can be sent at any later time."""

    def __init__(self, client, address, action=None):
        self.client, self.action = client, action or address
        self.show(client.get(address))

    def show(self, response):
        self.fields = next(form for form in forms_in(response) if form.action == self.action).fields

    def send(self, **typed):
        """The text that follows. If the form comes back, the tab then shows that."""
        response = self.client.post(self.action, self.fields | typed, follow=True)
        if not response.redirect_chain and any(form.action == self.action for form in forms_in(response)):
            self.show(response)
        return response.content.decode()
