# People, vehicles and animals only: no image encoder and no VLM is loaded.
semantic:
  enabled: false
