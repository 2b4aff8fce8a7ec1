# Accidents, and a camera that can no longer see.

fire:
  question: Is there fire or smoke?
  margin: 0.025
  urgent: true
  sentences:
    - Something is on fire.
    - Flames and smoke fill a room.
    - A fire is burning indoors.
    - A building is on fire.
    - A vehicle is burning.
    - Thick smoke rises from a fire.
    - Bright orange flames spread.
    - A security camera shows a fire.
    - An appliance catches fire.
    - A blaze in a warehouse.
    - A motorbike is in flames.
    - A rubbish bin is burning.
    - Smoke pours out and flames appear.
    - A kitchen fire with tall flames.
    - A fire burns at night.
    - A battery bursts into flames.
    - A room full of smoke from a fire.
    - Furniture is ablaze.
    - Grass and bushes are burning.
    - A small fire with smoke on the floor.

arson:
  looks_like: fire
  sentences:
    - A person sets fire to a car.
    - Someone pours petrol and lights it.
    - A man throws a firebomb.
    - An arsonist lights a fire at a door.
    - A person sets a building alight.
    - Someone runs from a fire they started.
    - A hooded man ignites a pile of rubbish.
    - A man splashes fuel from a can and flames rise.
    - Someone throws a burning bottle at a window.
    - A person holds a torch to a fence.
    - A masked person starts a fire.
    - Someone pushes a burning rag through a letterbox.
    - A man deliberately lights a shop front.
    - An intruder sets furniture alight.
    - A security camera shows an arson attack.
    - A person with a fuel can beside flames.
    - Someone ignites a trail of petrol.
    - Two people set a van on fire.
    - A man crouches to light a fire under a vehicle.
    - A person sets a bin alight and leaves.

explosion:
  looks_like: fire
  sentences:
    - A large explosion.
    - A fireball erupts.
    - A blast throws debris into the air.
    - A bomb goes off in the street.
    - A car explodes.
    - A gas tank blows up.
    - A shock wave shatters windows.
    - A building explodes in a cloud of dust.
    - A petrol station blows up.
    - A blinding flash and flying wreckage.
    - A mushroom cloud rises from a blast.
    - A transformer explodes in sparks.
    - People are thrown back by a blast.
    - A factory explosion.
    - A security camera shows an explosion.
    - A wall is blown out by a blast.
    - A sudden detonation with smoke.
    - A lorry blows up on the road.
    - Debris rains down after a blast.
    - An explosion lights up the night.

fall:
  question: Has a person fallen to the floor?
  lies: true
  sentences:
    - A person has fallen on the floor.
    - A man is lying on the ground.
    - Someone collapses.
    - An elderly person lies on the floor after a fall.
    - A woman slips and falls.
    - A person lies motionless on the pavement.
    - Someone falls down the stairs.
    - A man trips and hits the ground.
    - A person falls out of a chair.
    - Someone is sprawled face down on the floor.
    - A person faints and drops.
    - A worker falls from a ladder.
    - A man lies on the floor beside a bed.
    - A person is lying on their back on the floor.
    - A security camera shows someone falling over.
    - An unconscious person on the ground.
    - A fallen person can't get up.
    - Someone tumbles backwards.
    - A person is curled up on the floor of a room.
    - A woman lies collapsed in a corridor.

road_accident:
  question: Is there a traffic accident?
  margin: 0.012
  reluctance: 0.5
  sentences:
    - Two cars collide.
    - A car crash at a junction.
    - A car hits a pedestrian.
    - A lorry overturns on the road.
    - A motorcyclist is knocked off by a car.
    - A wrecked car after a collision.
    - A vehicle smashes into a wall.
    - A car flips over.
    - A bus crashes into a car.
    - Debris scatters from a traffic accident.
    - A car rams another from behind.
    - A crashed motorbike lies on the road.
    - A vehicle skids and hits a barrier.
    - A head-on collision.
    - A security camera shows a traffic accident.
    - A pile-up on the motorway.
    - A cyclist is run over.
    - A car lies on its roof.
    - A truck ploughs into traffic.
    - Damaged cars block the road after a crash.

camera_blocked:
  question: Is the camera covered or blocked?
  sentences:
    - The camera lens is covered.
    - A hand covers the camera.
    - A cloth hangs over the lens.
    - The view is completely blocked.
    - Paint is sprayed on the lens.
    - Tape is stuck across the camera.
    - A bag is pulled over the camera.
    - A blurry surface fills the whole picture.
    - An object is pressed against the lens.
    - A finger over the lens.
    - Cardboard hides the view.
    - A sheet of paper covers the camera.
    - The picture is a featureless blur.
    - Nothing is visible through the obstructed lens.
    - A close-up of fabric hides everything.
    - The camera faces a blank surface.
    - Mud covers the lens.
    - A palm fills the frame.
    - The image is blank and dark.
    - Someone holds something over the camera.
