# docker compose -f compose.yaml -f compose.gpu.yaml up
x-gpu: &gpu
  build: {target: worker-cuda}
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  worker: *gpu
  semantic-worker: *gpu
