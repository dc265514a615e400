name: Wrong verdict
description: flake-triage excused a real failure, blamed your change wrongly, or showed the wrong cause.
labels: [wrong verdict]
body:
  - type: dropdown
    id: kind
    attributes:
      label: What went wrong?
      options:
        - It excused or passed a real failure
        - It blocked on something that was not my change
        - It named the wrong test or showed the wrong line
    validations:
      required: true
  - type: textarea
    id: said
    attributes:
      label: What it said
      description: The first line and the finding, from the job summary or the terminal.
      render: text
    validations:
      required: true
  - type: textarea
    id: truth
    attributes:
      label: What really happened
    validations:
      required: true
  - type: textarea
    id: evidence
    attributes:
      label: The run
      description: >-
        The run's URL, if it is public. Otherwise attach the smallest log or report that shows the fault, or a saved
        run. A saved run holds raw logs and artifacts, so first follow "Report a wrong verdict" in
        docs/troubleshooting.md.
  - type: input
    id: version
    attributes:
      label: Version
      description: The tag of the action, or what `flake-triage --version` prints.
  - type: checkboxes
    id: secrets
    attributes:
      label: Secrets
      options:
        - label: I have checked that what I attach holds no secret and may be public.
          required: true
