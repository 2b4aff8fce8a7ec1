# Crimes against property, and what may come before them.

burglary:
  needs_time: true
  sentences:
    - A burglar climbs in through a window.
    - Someone forces a door with a crowbar.
    - A masked intruder breaks into a house.
    - A man picks a lock at night.
    - Burglars ransack a room.
    - An intruder searches drawers by torchlight.
    - Someone kicks in a front door.
    - A thief prises open a shutter.
    - Hooded men break into a closed shop.
    - A burglar carries off a safe.
    - Someone cuts a padlock with bolt cutters.
    - An intruder crawls through a broken door.
    - A masked man climbs a fence to break in.
    - Burglars carry a television out of a house.
    - A security camera shows a break-in.
    - A person jemmies a window open.
    - A thief breaks open a till at night.
    - An intruder in a balaclava creeps inside.
    - Someone drills out a lock to get in.
    - Burglars empty an office after dark.

stealing:
  needs_time: true
  sentences:
    - A thief steals a bicycle.
    - Someone takes a parcel from a porch and runs.
    - A pickpocket lifts a wallet.
    - A man steals a motorbike.
    - A thief snatches a handbag.
    - Someone steals from a parked car.
    - A person grabs a phone and flees.
    - A thief removes a car's wheels.
    - Someone steals cash from a drawer.
    - A man makes off with another's luggage.
    - A thief hot-wires a car.
    - Someone siphons fuel from a lorry.
    - Thieves load stolen goods into a van.
    - A person steals a laptop from a desk.
    - A security camera shows a theft.
    - A thief cuts a bicycle lock.
    - Someone sneaks a purse out of a bag.
    - A man steals tools from a site.
    - A thief runs off with a box.
    - Someone steals a battery from a vehicle.

shoplifting:
  needs_time: true
  sentences:
    - A shoplifter hides goods under a coat.
    - Someone slips an item into a pocket in a shop.
    - A customer steals from a shelf.
    - A woman conceals clothes in her bag.
    - A man leaves a shop without paying.
    - A shoplifter stuffs bottles into a backpack.
    - Someone steals jewellery from a counter.
    - A person hides a product in their trousers.
    - A shopper secretly removes a security tag.
    - A thief sweeps goods into a sack.
    - Someone steals a phone from a display.
    - A shoplifter runs out with merchandise.
    - One person distracts the clerk while another steals.
    - A customer hides cosmetics in a sleeve.
    - A security camera shows shoplifting.
    - Someone hides stolen groceries in a pram.
    - A thief reaches behind the counter for cigarettes.
    - A person pockets sweets unseen.
    - A shoplifter tucks a box inside a jacket.
    - Someone wheels unpaid goods out of a store.

vandalism:
  question: Is someone smashing or defacing property?
  moves: true
  margin: 0.025
  sentences:
    - Someone sprays graffiti on a wall.
    - A man smashes a car window.
    - A vandal breaks a shop window with a brick.
    - Someone kicks a door to pieces.
    - A person hits a car with a bat.
    - Vandals wreck a bus shelter.
    - Someone slashes tyres.
    - A man scratches a parked car with a key.
    - A person tears down a sign.
    - Youths jump on the roof of a car.
    - Someone smashes a machine with a hammer.
    - A vandal throws paint over a statue.
    - A person hurls rocks at windows.
    - A man overturns and breaks furniture.
    - A security camera shows vandalism.
    - Someone kicks the mirror off a car.
    - A person destroys a fence.
    - Rioters smash a shop front.
    - A vandal shatters a glass door.
    - Someone deliberately breaks a lamp.

loitering:
  needs_time: true
  sentences:
    - Someone loiters by the entrance.
    - A person lurks outside for a long time.
    - A stranger hangs around the gate.
    - A man paces back and forth by a door.
    - Someone lingers suspiciously near parked cars.
    - A person prowls around a house.
    - A group loiters in a stairwell.
    - Someone keeps peering through the windows.
    - A figure lurks in the shadows.
    - A person circles the building again and again.
    - Someone hangs about a cash machine.
    - A man watches the house for many minutes.
    - A stranger lingers in the driveway at night.
    - Youths loiter outside a closed shop.
    - A security camera shows a prowler.
    - Someone skulks behind a fence.
    - A person keeps returning to the same spot.
    - A man lurks in an alley.
    - Someone stays in a restricted area without reason.
    - A suspicious person cases the premises.

abandoned_object:
  needs_time: true
  sentences:
    - An unattended bag has been left behind.
    - An abandoned suitcase in a station.
    - Someone drops a backpack and walks away.
    - A suspicious package with no owner.
    - Luggage is left alone on a platform.
    - A box has been dumped by the door.
    - An ownerless bag under a bench.
    - A briefcase is abandoned in a lobby.
    - A person leaves a parcel and hurries off.
    - An unclaimed rucksack against a wall.
    - A holdall is left in a corridor.
    - A suspicious object is left in a crowd.
    - A forgotten bag on a seat.
    - An unattended trolley case at an airport.
    - A security camera shows abandoned luggage.
    - Someone dumps a sack and leaves.
    - A lone backpack with nobody near it.
    - An unattended package beside a pillar.
    - A bag is left on the stairs.
    - A deserted suitcase on the pavement.
