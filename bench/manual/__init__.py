"""The pilot's manual: each `*.md` file here is a page that an agent can ask for by its stem."""
