# The manual as a site: `mkdocs serve` shows it, and `mkdocs build` writes it to build/site.
site_name: neurowordle
site_dir: build/site
use_directory_urls: false # so that the site also opens from a folder, with no server
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - Install: install.md
      - Run, stop and continue: runs.md
      - Watch and play in a browser: serve.md
      - Work in a notebook: notebooks.md
      - Use it from Python: python.md
      - Test your own idea: research.md
      - Train with gradients: training.md
      - Use many GPUs: cluster.md
      - Get help with a puzzle: assistant.md
      - Solve Wordle and its variants: solvers.md
      - Contribute: contributing.md
  - Reference:
      - Commands: commands.md
      - Settings: settings.md
      - Python API: api.md
      - The report: report.md
      - Word lists: word-lists.md
      - File formats: formats.md
      - Limits: limits.md
      - Glossary: glossary.md
  - Explanation:
      - The network: network.md
      - Evolution: evolution.md
      - Gradient training: gradients.md
      - The solvers: solver-methods.md
      - The assistant: assistant-methods.md
      - Workers: cluster-methods.md
      - Architecture: architecture.md
  - Measurements:
      - Networks: results.md
      - Solvers and assistant: solver-results.md
      - Speed and memory: performance.md

theme:
  name: readthedocs
  highlightjs: false # it would be loaded from the network
  navigation_depth: 2
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # as GitHub

hooks: [scripts/manual/pages.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            extensions: [scripts/manual/native_docstrings.py]
            allow_inspection: false # the native module has a stub
            docstring_style: null # they are plain Markdown
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            line_length: 80
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
