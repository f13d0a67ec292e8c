project:
  type: website
  render: ["*.ipynb", "!tests/"]

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    keep-md: true
  commonmark: default

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - text: Overview
        href: index.ipynb
      - { section: Tutorials, contents: "tutorials/*" }
      - { section: Guide, contents: "guide/*" }
      - { section: Evidence, contents: "benchmarks/*" }
      - { section: Presentation, contents: "presentation/*" }
      - { section: Analysis, contents: "analysis/*" }
      - { section: Metrics, contents: "metrics/*" }
      - { section: Instruments, contents: "instruments/*" }
      - { section: Display, contents: "display/*" }
      - { section: Core, contents: "core/*" }

filters: [no_source_links.lua]

metadata-files: [nbdev.yml]
