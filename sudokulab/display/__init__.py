"""Pictures, charts and notebook views.

Lower layers reach this folder through `core.shown.display`. Each function is imported on its
first use, so nothing here is loaded until something is shown.
"""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={"notebook": ["as_html", "as_svg"], "svg": ["draw"], "search_tree": ["plot_tree"]},
)
