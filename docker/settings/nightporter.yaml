# Staged footage. Put your own cameras in its place; ${NAME} takes a value from .env.
cameras:
  gate:
    url: /sample/gate.mp4
  yard:
    url: /sample/yard.mp4
