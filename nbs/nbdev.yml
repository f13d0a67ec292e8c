project:
  output-dir: _docs

website:
  title: "fasterbench"
  site-url: "/"
  description: "What a PyTorch model costs, where the cost is, and whether a change really helped"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
