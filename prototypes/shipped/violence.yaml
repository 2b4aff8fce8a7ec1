# Harm that people do to each other.

fighting:
  question: Are people fighting or attacking someone?
  moves: true
  margin: 0.005
  reluctance: 1.5
  sentences:
    - Two people are fighting.
    - Two men throw punches at each other.
    - A brawl breaks out in the street.
    - People are wrestling on the ground.
    - A man kicks another man in a fight.
    - A group of people fight in a bar.
    - Two people grab and shove each other.
    - A fist fight in a shop.
    - A security camera shows people fighting.
    - Men are grappling violently.
    - Two women pull each other's hair in a fight.
    - A violent scuffle in a corridor.
    - People hit each other in a car park.
    - A man swings his fist at another man.
    - Several people are in a physical altercation.
    - One man has another in a headlock.
    - A crowd pushes and punches.
    - Two people tackle each other.
    - A street fight at night.
    - Bystanders try to pull fighting men apart.

assault:
  looks_like: fighting
  sentences:
    - A man attacks another person.
    - Someone is punched in the face.
    - A person is beaten by a group.
    - An attacker kicks a person on the ground.
    - A man knocks a passer-by down.
    - Someone is hit from behind.
    - A person is struck with a stick.
    - An attacker chokes a victim.
    - A woman is attacked in the street.
    - A man slams someone against a wall.
    - A victim shields their head from blows.
    - A gang beats up a man.
    - Someone is violently thrown to the floor.
    - A customer attacks a cashier.
    - A man stamps on a fallen person.
    - An attacker lunges at a pedestrian.
    - A security camera shows an assault.
    - A person is ambushed and beaten.
    - A man hits someone with a bottle.
    - Two attackers pin a victim down.

abuse:
  looks_like: fighting
  sentences:
    - An adult hits a child.
    - A carer slaps an elderly person.
    - A man drags a woman by her hair.
    - Someone shakes a child violently.
    - A person kicks a dog.
    - A helpless person is being beaten.
    - A nurse strikes a patient in bed.
    - A man hits a cowering woman.
    - An old person is shoved out of a chair.
    - Someone whips an animal.
    - A child is dragged roughly across the floor.
    - A person is mistreated in a care home.
    - A man grabs his partner by the throat.
    - An adult throws a child down.
    - Someone beats a person who is tied up.
    - A person in a wheelchair is hit.
    - A bully slaps a smaller child.
    - A security camera shows cruelty to a child.
    - A crying person is struck again and again.
    - An animal is thrown against a wall.

weapon:
  question: Is someone holding a gun or a knife?
  margin: 0.025
  sentences:
    - A person is holding a gun.
    - A man points a pistol.
    - Someone carries a rifle.
    - A person brandishes a knife.
    - A man waves a machete.
    - A handgun in someone's hand.
    - An armed man enters a building.
    - A person aims a shotgun.
    - Someone draws a pistol from their waistband.
    - A man threatens someone with a blade.
    - A masked person holds a firearm.
    - A person raises an axe at someone.
    - A man with an assault rifle.
    - Someone holds a revolver at arm's length.
    - A security camera shows a man with a gun.
    - A woman points a handgun.
    - A person lunges with a large knife.
    - Two men armed with guns.
    - A gunman takes aim.
    - Someone holds a weapon in a threatening way.

shooting:
  looks_like: weapon
  sentences:
    - A man fires a gun.
    - Someone is being shot.
    - A muzzle flash from a pistol.
    - A gunman shoots at people.
    - People duck from gunfire.
    - A shooter fires from a car window.
    - Two men exchange gunshots.
    - A person shoots a rifle in the street.
    - A victim falls after being shot.
    - A gunman opens fire in a shop.
    - Someone fires a handgun at a car.
    - A shootout in a car park.
    - A man shoots through a doorway.
    - People flee from a man firing a gun.
    - A security camera shows a shooting.
    - A gunman fires at close range.
    - Smoke comes from a fired gun.
    - An armed man shoots while running.
    - A person fires a shotgun at a house.
    - Gunfire flashes at night.

robbery:
  looks_like: weapon
  sentences:
    - A robber points a gun at a cashier.
    - A masked man holds up a shop.
    - A clerk raises his hands at gunpoint.
    - An armed robber demands money.
    - Someone is mugged at knifepoint.
    - Robbers with guns storm a bank.
    - A robber jumps the counter with a weapon.
    - A cashier empties the till for a gunman.
    - A man is robbed at gunpoint.
    - Masked robbers threaten customers.
    - An armed hold-up at a petrol station.
    - A mugger threatens a woman for her bag.
    - A driver is forced from a car at gunpoint.
    - Robbers make staff lie on the floor.
    - A security camera shows an armed robbery.
    - A man in a balaclava waves a pistol.
    - A robber holds a knife to a shopkeeper.
    - Armed men rob a jeweller.
    - A victim hands a wallet to an armed man.
    - A gunman stuffs cash into a bag.

arrest:
  needs_time: true
  sentences:
    - Police officers handcuff a man.
    - An officer pins a suspect to the ground.
    - A person is being arrested.
    - Police lead a handcuffed suspect away.
    - Officers push a man into a police car.
    - A suspect kneels with hands on his head.
    - Police restrain a struggling person.
    - An officer searches a man against a car.
    - Several officers tackle a suspect.
    - A man lies face down while police cuff him.
    - Armed police surround a suspect.
    - Officers drag a driver out of a car.
    - A guard detains someone in handcuffs.
    - Police hold a man against a wall.
    - A security camera shows an arrest.
    - An officer twists a suspect's arms behind him.
    - Police take a woman into custody.
    - A suspect surrenders to the police.
    - Officers in uniform subdue a man.
    - A handcuffed person sits on the kerb beside police.
