# Two automations: a motion sensor raises an alarm at the gate, and the light goes on unless it is dismissed.
- alias: Have Nightporter check the gate
  triggers:
    - trigger: state
      entity_id: binary_sensor.gate_motion
      to: "on"
  actions:
    - action: mqtt.publish
      data:
        topic: nightporter/alarms
        qos: 1
        payload: '{"camera": "gate", "source": "Home Assistant"}'

- alias: Light the gate for a real alarm
  triggers:
    - trigger: mqtt
      topic: nightporter/cameras/gate/event
  conditions:
    - condition: template
      value_template: "{{ trigger.payload_json.event_type in ['confirmed', 'unverified'] }}"
  actions:
    - action: light.turn_on
      target:
        entity_id: light.gate
