project:
  type: website
  render: ["*.ipynb", "!tests/", "!main.ipynb"]

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    keep-md: true
    code-overflow: wrap
    grid: { body-width: 950px }
  commonmark: default

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 2
    contents:
      - section: Start
        contents:
          - { text: Overview, href: index.ipynb }
          - guide/numbers.ipynb
          - guide/runtimes.ipynb
          - guide/from_pypi.ipynb
      - { section: Tutorials, contents: "tutorials/*.ipynb" }
      - section: Reference
        contents:
          - section: Measure
            contents:
              - benchmark.ipynb
              - size.ipynb
              - speed.ipynb
              - compute.ipynb
              - memory.ipynb
              - energy.ipynb
              - startup.ipynb
              - quality.ipynb
              - core.ipynb
              - doctor.ipynb
          - { section: Compare and gate, contents: [compare.ipynb, budgets.ipynb, sweeps.ipynb] }
          - { section: Serve, contents: [load_tests.ipynb, capacity.ipynb] }
          - { section: Find the cost, contents: [profiling.ipynb, explain.ipynb, roofline.ipynb] }
          - { section: Train and plan, contents: [training.ipynb, planning.ipynb] }
          - { section: Generate, contents: [generation.ipynb] }
          - section: Report
            contents: [guide/publishing.ipynb, report.ipynb, plot.ipynb, history.ipynb, guide/saved_results.ipynb, utils.ipynb]
          - guide/command_line.ipynb
      - { section: Evidence, contents: "benchmarks/*" }
      - section: Internals
        contents:
          - { section: cli, contents: "cli/*" }
          - { section: analysis, contents: "analysis/*" }
          - { section: runtimes, contents: "runtimes/*.ipynb" }
          - { section: runtimes/torch, contents: "runtimes/torch/*.ipynb" }
          - { section: runtimes/torch/guard, contents: "runtimes/torch/guard/*" }
          - { section: runtimes/torch/ops, contents: "runtimes/torch/ops/*" }
          - { section: runtimes/torch/private, contents: "runtimes/torch/private/*" }
          - { section: runtimes/graph, contents: "runtimes/graph/*" }
          - { section: runtimes/onnx, contents: "runtimes/onnx/*" }
          - { section: runtimes/openvino, contents: "runtimes/openvino/*" }
          - { section: runtimes/aot_inductor, contents: "runtimes/aot_inductor/*" }
          - { section: timing, contents: "timing/*" }
          - { section: probes, contents: "probes/*" }
          - { section: workloads, contents: "workloads/*.ipynb" }
          - { section: workloads/private, contents: "workloads/private/*" }
          - { section: results, contents: "results/*" }
          - { section: stats, contents: "stats/*" }
          - { section: display, contents: "display/*" }
          - { section: base, contents: "base/*" }

filters: [no_source_links.lua]

metadata-files: [nbdev.yml]
