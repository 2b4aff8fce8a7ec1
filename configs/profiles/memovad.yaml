# The VLM is asked only about what is uncertain and new, and its answers are remembered.
semantic:
  router: memovad
