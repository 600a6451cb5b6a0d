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
  - Get started:
      - index.md
      - install.md
      - migrating.md
      - changelog.md
  - Verify and sign in bulk:
      - inputs.md
      - keys.md
      - dataframes.md
      - signing.md
      - verification.md
      - recipes.md
  - Count an election:
      - ssh-vote.md
      - ballots.md
      - tally.md
      - roll.md
      - questions.md
      - cluster.md
  - Audit an election:
      - belenios.md
      - encrypted-ballots.md
      - count.md
  - Build a protocol:
      - groups.md
      - hashes.md
      - key-exchange.md
      - protocols.md
  - Explore performance:
      - bench.md
      - field.md
  - Decide whether to trust it:
      - threat-model.md
      - security.md
      - platforms.md
      - performance.md
  - Look something up:
      - interface.md
      - reference.md
      - backends.md
      - glossary.md
  - Change the code:
      - architecture.md
      - contributing.md
