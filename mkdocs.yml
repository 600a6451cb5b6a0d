site_name: lanecurve
site_description: Batch elliptic-curve cryptography for NumPy
site_dir: build/site
strict: true
use_directory_urls: false # so that the pages also open from a folder
hooks: [docs/site.py]
exclude_docs: "*.py\n__pycache__/"

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # nothing is fetched
  features: [navigation.sections, content.code.copy]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            extensions: [docs/site.py:TidyDocstrings]
            docstring_style: null
            show_root_heading: true
            show_source: false
            show_overloads: false
            show_bases: false
            separate_signature: true
            filters: ["!^_"]
            inherited_members: true

nav:
  - Start: index.md
  - Arrays:
      - interface.md
      - inputs.md
      - keys.md
      - dataframes.md
      - recipes.md
      - migrating.md
      - verification.md
      - key-exchange.md
      - groups.md
      - hashes.md
  - Elections:
      - ballots.md
      - tally.md
      - questions.md
      - cluster.md
      - belenios.md
      - encrypted-ballots.md
  - Evidence:
      - threat-model.md
      - security.md
      - backends.md
      - performance.md
  - Look-up:
      - reference.md
      - glossary.md
      - upgrading.md
  - Working on it:
      - architecture.md
      - contributing.md
