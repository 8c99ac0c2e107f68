"""MkDocs hooks. The pages are written to be read in the checkout, and these fit them to a site.

The README becomes the home page, a file of the checkout that a page links to is copied into the
site, and the API page gains an entry for every public name.
"""

import re
from pathlib import Path

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
LINK = re.compile(r"\[([^\]]*)\]\((?!https?:)([^)#]+)(#[^)]*)?\)")
CODE = re.compile(r"`[^`\n]+`")

API_MARK = "<!-- docstrings -->"
PUBLIC_MODULES = ("", ".rules", ".solvers", ".stages", ".genome", ".training", ".environment")
# Their many fields have a page of their own, settings.md.
SETTINGS = ("Settings", "Imitation", "Reinforcement")
WITHOUT_FIELDS = """\
    options: {members: false, inherited_members: false, merge_init_into_class: false}
"""


def on_files(files: Files, config: MkDocsConfig) -> Files:
    sources = {page: DOCS / page.src_uri for page in files.documentation_pages()}
    home = File.generated(config, "index.md", content="")
    files.append(home)
    for page, source in (sources | {home: ROOT / "README.md"}).items():
        text = _with_site_links(source, files, config)
        # In a table, GitHub needs a backslash before a | even in code. MkDocs would show it.
        text = CODE.sub(lambda code: code[0].replace("\\|", "|"), text)
        page.content_string = text.replace(API_MARK, _api_entries()) if API_MARK in text else text
    return files


def _with_site_links(source: Path, files: Files, config: MkDocsConfig) -> str:
    def in_site(link: re.Match[str]) -> str:
        text, name, anchor = link.groups("")
        target = (source.parent / name).resolve()
        if not target.exists():
            return link[0]  # for MkDocs to report
        if target.is_dir():
            return text  # a site can't list a folder
        if target == ROOT / "README.md":
            return f"[{text}](index.md{anchor})"
        if target.is_relative_to(DOCS):
            return f"[{text}]({target.relative_to(DOCS)}{anchor})"
        copy = f"files/{target.relative_to(ROOT)}"
        if not files.get_file_from_path(copy):
            files.append(File.generated(config, copy, abs_src_path=str(target)))
        return f"[{text}]({copy})"

    return LINK.sub(in_site, source.read_text())


def _api_entries() -> str:
    """The source is read and not imported, so the site builds without PyTorch and Gymnasium."""
    package = griffe.load("neurowordle", search_paths=[ROOT / "python"], allow_inspection=False)
    parts = []
    for suffix in PUBLIC_MODULES:
        module = package[suffix[1:] or "_public"]
        parts.append(f"## `neurowordle{suffix}`\n")
        parts += [f"{module.docstring.value}\n"] if suffix else []
        for name in sorted(map(str, module.exports), key=str.lower):
            parts.append(f"::: neurowordle{suffix}.{name}\n" + WITHOUT_FIELDS * (name in SETTINGS))
    return "\n".join(parts)
