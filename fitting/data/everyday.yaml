design/css:
  description: CSS layout, spacing and colours
  vocabulary: css style layout flexbox grid margin padding colour responsive
  pattern: \bcss\b
  body: Use the spacing scale and the colour tokens. Lay out with grid or flexbox, mobile first.
  prompts:
  - make the banner green
  - the cards overflow on small screens
  - put these two boxes side by side
  - there's too much space under the heading
  - vertically align the icon with the text
design/copy:
  description: wording of buttons, labels and messages in the interface
  vocabulary: copy microcopy label wording button text tone placeholder
  body: Use sentence case. Buttons are verbs. Say what to do next.
  prompts:
  - what should the empty screen say
  - OK and Cancel are confusing here, find better words
  - rewrite this label so it's friendlier
design/animation:
  description: animation and transitions
  vocabulary: animation transition easing fade keyframes motion
  pattern: animat
  body: Keep transitions under 300 ms. Respect reduced motion.
  prompts:
  - have the drawer slide in smoothly
  - the menu pops in too abruptly
  - add a bounce when the item is dropped
game/physics:
  description: game movement, collisions and physics
  vocabulary: game player collision velocity jump gravity sprite hitbox
  body: Use a fixed time step. Keep hitboxes smaller than sprites.
  prompts:
  - the hero falls through the floor
  - jumping feels floaty
  - bullets pass through thin walls
  - make enemies chase the player
game/audio:
  description: sound effects and music in the game
  vocabulary: audio sound music volume mixer sfx loop
  body: Route everything through the mixer. Vary the pitch of repeated effects.
  prompts:
  - play a chime when the door opens
  - the soundtrack drowns out the dialogue
  - footsteps get annoying after a while
home/cooking:
  description: cooking and recipes
  vocabulary: recipe cook bake ingredient oven dinner meal
  pattern: recipe
  body: Give weights in grams. List ingredients in the order of use.
  prompts:
  - what can I make with leeks and eggs
  - how long does a chicken need to roast
  - my sauce split, can I save it
  - plan dinners for the week
home/bread:
  description: baking sourdough bread
  vocabulary: sourdough starter dough proof hydration loaf crumb flour
  body: Feed the starter the night before. Judge the dough, not the clock.
  prompts:
  - my loaf came out dense and flat
  - how often do I feed the starter
  - how do I get a crisper crust
home/garden:
  description: growing vegetables and caring for plants
  vocabulary: garden plant soil water seed prune compost pest
  pattern: garden
  body: Water deeply and seldom. Rotate beds each year.
  prompts:
  - the tomato leaves are turning yellow
  - when do I sow carrots
  - slugs are eating everything
  - how far back should I cut the roses
home/coffee:
  description: brewing coffee and espresso
  vocabulary: coffee espresso grind brew beans roast pour-over
  body: Change one variable at a time. Weigh dose and yield.
  prompts:
  - my shot tastes sour
  - what ratio for a french press
  - how fine should I grind for a v60
home/repairs:
  description: small repairs around the house
  vocabulary: repair plumbing leak drill paint wall tap diy
  body: Turn off water or power first.
  prompts:
  - the kitchen faucet drips all night
  - how do I hang a heavy mirror
  - the toilet keeps running
life/travel:
  description: planning trips and itineraries
  vocabulary: travel trip flight hotel itinerary visa packing
  pattern: itinerary|\btrip\b
  body: Leave one free day in four. Check entry rules first.
  prompts:
  - I have five days in japan, what should I see
  - find a cheap way to get to rome in june
  - do I need any paperwork to enter vietnam
life/fitness:
  description: exercise and training plans
  vocabulary: workout running strength training reps marathon recovery gym
  pattern: workout
  body: Add no more than ten percent a week. Rest is part of the plan.
  prompts:
  - get me ready for a 10k in eight weeks
  - how do I get stronger with just dumbbells
  - my squat has stalled
life/budget:
  description: personal budgeting and saving
  vocabulary: budget savings expenses debt mortgage pension spending
  pattern: budget
  body: Pay high-interest debt first. Keep three months of expenses.
  prompts:
  - I run out of money before payday
  - should I pay off the card or save
  - how much house can I afford
life/pets:
  description: caring for dogs and cats
  vocabulary: dog cat puppy vet feeding leash litter pet
  body: Reward what you want repeated. Call the vet if eating stops for a day.
  prompts:
  - my puppy chews the furniture
  - the kitten won't use her box
  - how much should a labrador eat
study/languages:
  description: learning a foreign language
  vocabulary: language vocabulary grammar spanish french conjugation flashcard pronunciation
  body: Practise daily in short sessions. Learn words in sentences.
  prompts:
  - when do I use ser and when estar
  - quiz me on german articles
  - how do I say good evening in italian
study/maths:
  description: solving maths problems step by step
  vocabulary: math equation algebra integral proof derivative probability
  body: Show each step and check the result.
  prompts:
  - find x if 2x squared is 50
  - what's the chance of two sixes in a row
  - differentiate sin x times x
study/papers:
  description: academic papers, citations and LaTeX
  vocabulary: paper latex bibtex citation abstract journal thesis reviewer
  pattern: latex|bibtex
  body: One claim per paragraph. Cite the primary source.
  prompts:
  - format my references in APA
  - respond to reviewer two
  - the figure floats to the end of my thesis
art/music:
  description: music theory and songwriting
  vocabulary: chord melody scale key harmony song progression guitar
  body: Start from the melody. Name chords by function.
  prompts:
  - what comes after Am and F
  - transpose this up a tone
  - help me write a bridge for my song
art/photo:
  description: photography and photo editing
  vocabulary: photo camera exposure aperture lens lightroom raw shutter
  body: Shoot raw. Expose for the highlights.
  prompts:
  - my indoor pictures are all blurry
  - how do I get the background out of focus
  - what settings for the night sky
art/fiction:
  description: 'writing fiction: plot, character and dialogue'
  vocabulary: story novel character plot dialogue chapter scene
  body: Every scene changes something. Cut dialogue that explains.
  prompts:
  - my villain feels flat
  - the middle of my book drags
  - write an opening scene on a night train
office/sheets:
  description: spreadsheets and formulas
  vocabulary: excel spreadsheet formula vlookup pivot cell sheet
  pattern: excel|spreadsheet
  body: One table per sheet. No merged cells.
  prompts:
  - look up each name's price from the other tab
  - total the sales by region in a pivot
  - 'why does it show #REF'
office/contracts:
  description: reviewing contracts and agreements
  vocabulary: contract clause nda liability termination agreement indemnity
  pattern: contract|\bnda\b
  body: Read termination, liability and ownership first.
  prompts:
  - is there anything nasty in this freelance agreement
  - can I get out of this lease early
  - they want me to sign something about confidentiality
office/social:
  description: social media posts and campaigns
  vocabulary: social post tweet instagram linkedin hashtag campaign audience
  body: Lead with the point. One link per post.
  prompts:
  - announce our sale on instagram
  - plan a month of posts
  - nobody engages with what we share online
basics/files:
  description: finding, moving and renaming files
  vocabulary: file folder directory rename move copy find archive
  body: List what will change before a bulk operation.
  prompts:
  - put all the pdfs into one folder
  - add the date to every filename here
  - zip up the reports directory
basics/regex:
  description: writing regular expressions
  vocabulary: regex regexp pattern match capture group lookahead
  pattern: regexp?
  body: Anchor it. Give examples that match and that do not.
  prompts:
  - match phone numbers with optional country code
  - why does this expression grab too much
  - capture the text between the brackets
animals/bees:
  description: beekeeping and hive inspections
  vocabulary: bee hive queen honey swarm varroa frame
  pattern: beekeep
  body: Inspect weekly in spring. Treat for mites after the harvest.
  prompts:
  - I can't find the queen
  - when can I take the honey off
  - my colony looks ready to leave
