# Harmless causes of alarms. Only these can clear a change.

insects_or_webs:
  kind: harmless
  sentences:
    - An insect crawls on the camera lens.
    - A moth flies close to the camera.
    - A spider web hangs in front of the lens.
    - A spider sits on the lens.
    - Bugs fly through infrared light.
    - A blurry white insect at night.
    - Strands of cobweb glow in the dark.
    - A fly has landed on the camera.
    - Gnats swarm near a lamp.
    - A bright streak left by a flying insect.
    - A wasp hovers in front of the lens.
    - A cobweb sways across the picture.
    - A beetle walks over the glass.
    - Mosquitoes dart about at night.
    - A security camera shows a spider and its web.
    - An out-of-focus bug close to the lens.
    - A thread of spider silk shines.
    - Moths flutter around a light.
    - The legs of a spider fill a corner.
    - A bee buzzes past the camera.

rain_or_snow:
  kind: harmless
  sentences:
    - Rain is falling.
    - Raindrops on the camera lens.
    - Snow is falling.
    - Snowflakes drift past the camera.
    - Heavy rain on an empty street.
    - Streaks of rain in infrared light.
    - Water runs down the glass.
    - A blizzard blows across a yard.
    - Hail bounces on the ground.
    - Drizzle falls at night.
    - Sleet blows past a lamp.
    - Rain splashes in puddles.
    - A downpour on a driveway.
    - White specks of snow in the dark.
    - A security camera shows falling rain.
    - Droplets blur the view.
    - A snow shower in a garden.
    - Rain pours off a roof.
    - Wind drives rain across a car park.
    - Wet snow sticks to the lens.

light_or_shadow:
  kind: harmless
  sentences:
    - Shadows of clouds move over the ground.
    - Sunlight falls across an empty floor.
    - A light switches on in an empty room.
    - Glare from the sun hits the lens.
    - A beam of light sweeps a wall.
    - The shadow of a tree on the ground.
    - A lens flare crosses the picture.
    - A lamp flickers.
    - Reflections of light on a wall.
    - The sun comes out over an empty yard.
    - Patches of sun and shade.
    - A floodlight shines on an empty driveway.
    - Light shines through a window.
    - Long shadows at sunset.
    - A security camera is dazzled by light.
    - Sunlight glints off water.
    - The picture brightens suddenly.
    - A street lamp glows in the dark.
    - Dappled light on a path.
    - Lightning lights up an empty garden.

foliage:
  kind: harmless
  sentences:
    - Trees sway in the wind.
    - Leaves move in the breeze.
    - A branch waves in front of the camera.
    - Bushes shake in the wind.
    - Tall grass ripples.
    - Dead leaves blow across the ground.
    - A plant moves close to the lens.
    - A hedge rustles.
    - Palm fronds swing in a gust.
    - Green leaves fill the view.
    - Flowers nod in the wind.
    - Branches toss in a storm.
    - Ivy flutters on a wall.
    - Leaves fall from a tree.
    - A security camera shows swaying branches.
    - A shrub glows in infrared light.
    - A potted plant trembles.
    - Reeds bend in the wind.
    - A close-up of twigs and leaves.
    - Treetops move against the sky.
