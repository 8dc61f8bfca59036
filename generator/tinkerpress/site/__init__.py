"""The reference site: its files, its PDFs, its output directory and the preview server."""
