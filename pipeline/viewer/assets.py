"""The viewer's template, styles and scripts, made ready to stand in one file."""

import base64
from importlib.resources import files

#: In the order of the cascade.
STYLES = ("controls.css", "pages.css", "text.css", "print.css")


def template() -> str:
    return files(__package__).joinpath("viewer.html").read_text("utf-8")


def style() -> str:
    return "".join((files(__package__) / "style" / name).read_text("utf-8") for name in STYLES)


def import_map() -> dict[str, dict[str, str]]:
    """Lets the modules in script/ import each other as "viewer/NAME.js", with no file to fetch and no bundler."""
    modules = {file.name: file for file in (files(__package__) / "script").iterdir() if file.name.endswith(".js")}
    encoded = {name: base64.b64encode(modules[name].read_bytes()).decode() for name in sorted(modules)}
    return {"imports": {f"viewer/{name}": f"data:text/javascript;base64,{code}" for name, code in encoded.items()}}
