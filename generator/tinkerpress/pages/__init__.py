"""The page model that the site and the book share."""
