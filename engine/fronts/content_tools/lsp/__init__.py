"""`content lsp`: a language server, made from the definitions and the lint."""
