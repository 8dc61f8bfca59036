"""The PDF engine, which knows no game and no Jinja: it lays a page out once and fills copies."""
