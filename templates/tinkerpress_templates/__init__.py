"""Jinja templates, stylesheets and fonts."""
