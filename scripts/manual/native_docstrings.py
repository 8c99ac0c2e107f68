"""A Griffe extension for the API page. It finds the docstrings that the source can't show.

Those of native functions are in the C++ bindings, so they are read from the built module.
"""

from typing import Any

import griffe

from neurowordle import _native


class NativeDocstrings(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        if pkg.name != "neurowordle":
            return
        stubs = pkg["_native"]
        _copy_docstrings(_native, stubs)
        # Each of these is `name = checked_native(_native.name, ...)`, and has the same signature.
        for module in (pkg["rules"], pkg["stages"]):
            for name, attribute in list(module.attributes.items()):
                if not attribute.is_alias and "checked_native(" in str(attribute.value):
                    module.set_member(name, griffe.Alias(name, stubs[name], parent=module))
        # The package loads these on first use, and imports them only for type checkers.
        for name in map(str, pkg["_public"].exports):
            pkg.set_member(name, griffe.Alias(name, f"neurowordle._public.{name}", parent=pkg))


def _copy_docstrings(built: object, stub: griffe.Object) -> None:
    for name, member in stub.members.items():
        if isinstance(member, griffe.Function | griffe.Class) and hasattr(built, name):
            text = getattr(built, name).__doc__ or ""
            if text.startswith(f"{name}("):  # pybind11 puts the signature on the first line
                text = text.partition("\n")[2]
            if text.strip():
                member.docstring = griffe.Docstring(text.strip(), parent=member)
            _copy_docstrings(getattr(built, name), member)
