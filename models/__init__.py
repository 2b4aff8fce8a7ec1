"""Detector, autoencoder, encoders and VLMs. Importing a module loads no model."""

import os

# The libraries read these as they are imported, and every import of them goes through this package.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_UPDATE_CHECK="1",
    OPENVINO_TELEMETRY_OPTOUT="1",
    YOLO_AUTOINSTALL="false",
    YOLO_OFFLINE="true",  # no DNS look-ups, and so no analytics or crash reports
    YOLO_VERBOSE="false",
)
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # idle torch threads would spin on cores that other processes need
