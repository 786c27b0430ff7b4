"""The HTML page. `page.render` fills the files in `assets` with the data of a report."""
