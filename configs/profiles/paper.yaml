# The cascade paper to the letter: Eq. 1, with its thresholds.
paper:
  enabled: true
semantic:
  centroid_similarity: 0.54
