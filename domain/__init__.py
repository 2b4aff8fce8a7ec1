"""The product's values: alarms, video, boxes, labels, tasks, findings, verdicts and incidents. No I/O."""
