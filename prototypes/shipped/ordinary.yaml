# What cameras see all day. Every anomaly has to stand out against these.

person_detected:
  kind: activity
  sentences:
    - A person is walking.
    - A man is standing in a room.
    - A woman walks down a corridor.
    - People are walking along the street.
    - A person stands at the front door.
    - Two people are talking.
    - A man is sitting at a table.
    - A group of people stand around.
    - A security camera shows people walking by.
    - A person walks across a yard at night.
    - Customers wait at a counter.
    - A person is carrying a bag.
    - People are shopping in a store.
    - A man is looking at his phone.
    - Pedestrians pass a bus in the street.
    - People work at desks in an office.
    - A crowd strolls across a square.
    - Someone bends down to pick something up.
    - A person is sitting on a bed.
    - People sit and drink in a bar.

vehicle_detected:
  kind: activity
  sentences:
    - A car drives down the road.
    - Cars are moving on a highway.
    - A van pulls into a driveway.
    - A bus is on a city street.
    - Traffic flows through a junction.
    - A lorry drives past.
    - A motorbike rides along the street.
    - A car is parking.
    - Vehicles wait at a traffic light.
    - A security camera shows ordinary traffic.
    - A car drives at night with its headlights on.
    - A delivery truck stops outside.
    - A cyclist rides down the road.
    - A car enters through a gate.
    - Scooters and cars share a busy road.
    - A pickup truck reverses.
    - A taxi turns a corner.
    - A car stops at a petrol pump.
    - A tractor crosses a yard.
    - A line of cars on a road seen from above.

animal_detected:
  kind: activity
  sentences:
    - A cat walks across the yard.
    - A dog runs on the lawn.
    - A fox in a garden at night.
    - A bird lands on a fence.
    - A deer stands on the driveway.
    - A raccoon climbs on a bin.
    - A squirrel runs along a wall.
    - A rabbit hops over the grass.
    - A dog sniffs at the door.
    - A cat sits on a car.
    - Pigeons peck at the ground.
    - A rat scurries across the floor.
    - A bear wanders past a house.
    - Cows graze in a field.
    - A security camera shows a wild animal.
    - A horse stands by a gate.
    - A hedgehog crosses a path.
    - An animal's eyes glow in infrared.
    - A wild boar roots in a garden.
    - A pet sleeps on the sofa.

ordinary_scene:
  kind: ordinary
  sentences:
    - An empty room.
    - An empty corridor.
    - A quiet street with nobody on it.
    - Cars are parked in a car park.
    - An empty driveway at night.
    - A garden with a lawn and a fence.
    - A closed front door and a porch.
    - An office with desks and chairs.
    - Shelves of goods in a shop.
    - A security camera shows a quiet scene.
    - A living room with furniture.
    - A warehouse with stacked boxes.
    - A black and white night view of a yard.
    - An empty road.
    - A building seen from outside.
    - A staircase and a lift lobby.
    - A bedroom with a bed.
    - Bicycles and scooters parked in a row.
    - A grainy view of an empty hall.
    - A screen with text and a logo.

bright_things:
  kind: ordinary
  sentences:
    - A bunch of orange balloons.
    - Colourful decorations hang outside a shop.
    - Orange traffic cones on the pavement.
    - A worker in a bright orange vest.
    - Autumn leaves on a tree.
    - A sunset glows over the roofs.
    - A street lamp glows orange.
    - Red and yellow flowers in a pot.
    - A flag flutters on a pole.
    - Fairy lights twinkle in a window.
    - A neon sign shines at night.
    - A brightly coloured poster.
    - Tail lights glow red.
    - Sunlight falls on a brick wall.
    - A pile of oranges on a market stall.
    - A red parasol on a terrace.
    - Washing hangs on a line.
    - A pumpkin on a doorstep.
    - An amber beacon flashes on a barrier.
    - A television glows in a dark room.
