"""Files to Catalog: frontmatter, layouts, layers and toggles."""
