"""The Markdown pages. A layout is a module `NAME_page` with a `render(report)`."""
