-- Runs in MAME: starts each program from BASIC and watches its calls of fire_step. See run-c64.
-- A reset runs this script again. Globals outlive that, and are not collected.
if watcher then return end
taps = {}

local machine = manager.machine
local cpu = machine.devices[":u7"]
local bus = cpu.spaces["program"]
local ram = emu.item(machine.devices[":ram"].items["0/m_pointer"])
local screen = machine.screens[":screen"]
local space_bar = machine.ioport.ports[":ROW7"].fields["Space"]

local BOOT_FRAMES, MOST_FRAMES, BORDER, JMP = 10, 3000, 0xD020, 0x4C
-- The display and as much border as an NTSC machine has.
local WIDTH, HEIGHT, TOP = 384, 220, screen.height > 240 and 25 or 0

local frame = 0

local function contents(name)
  local file = assert(io.open(name, "rb"))
  local text = file:read("a")
  file:close()
  return text
end

local function wait(frames)
  for _ = 1, frames do coroutine.yield() end
  assert(frame < MOST_FRAMES, "the program never got there")
end

local function pixel_run(pixels, x, y, count)
  local start = 4 * (y * screen.width + x)
  return pixels:sub(start + 1, start + 4 * count)
end

-- MAME has a palette of its own, so each colour is shown once in the border.
local function learn_colors()
  local colors = {}
  for color = 0, 15 do
    bus:write_u8(BORDER, color)
    wait(2)
    colors[pixel_run(screen:pixels(), 8, TOP + 100, 1)] = string.char(color)
  end
  return colors
end

local function append_screen(file, colors)
  local pixels = screen:pixels()
  for y = TOP, TOP + HEIGHT - 1 do file:write((pixel_run(pixels, 0, y, WIDTH):gsub("....", colors))) end
end

local function load_and_run(program)
  local address = ("<I2"):unpack(program)
  for i = 3, #program do ram:write(address + i - 3, program:byte(i)) end
  bus:write_u16(0x2D, address + #program - 2)
  for i, key in ipairs({("RUN\r"):byte(1, -1)}) do ram:write(0x276 + i, key) end
  ram:write(0xC6, 4)
end

local function read_labels(name)
  local labels = {}
  for address, label in contents(name):gmatch("al C?:?(%x+) %._?(%S+)") do
    labels[label] = tonumber(address, 16)
  end
  return labels
end

-- Calls `action` with the offset of each byte that is fetched for the instruction at `start`.
local function on_fetch(start, action)
  taps[#taps + 1] = bus:install_read_tap(start, start + 2, "watch", function(address)
    if cpu.state["CURPC"].value == start then return action(address - start) end
  end)
end

local function watch(folder, colors)
  local labels = read_labels(folder .. "/program.labels")
  local pictures, calls, presses = contents(folder .. "/plan"):match("(.-)\n(.-)\n(.-)\n")
  local log = assert(io.open(folder .. "/events", "w"))
  local screens = assert(io.open(folder .. "/screens", "wb"))
  local steps, last_step, seen = 0, -1, {}
  local function note(event)
    seen[event] = true
    log:write(("%s %d %d\n"):format(event, frame, steps))
  end

  -- A step spans frames, so for a still picture the next call finds a jump to itself. Calls are counted
  -- at the second byte, since an interrupt can discard the first.
  local held, jump = false, ("<BI2"):pack(JMP, labels.fire_step)
  on_fetch(labels.fire_step, function(offset)
    if offset == 0 then held = steps > last_step end
    if held then return jump:byte(offset + 1) end
    if offset == 1 then
      note("step")
      space_bar:set_value((" " .. presses .. " "):find(" " .. steps .. " ") and 1 or 0)
      steps = steps + 1
    end
  end)
  for name in calls:gmatch("%S+") do
    on_fetch(assert(labels[name], name), function(offset) if offset == 1 then note(name) end end)
  end

  load_and_run(contents(folder .. "/program.prg"))
  for step in pictures:gmatch("%d+") do
    last_step = tonumber(step)
    repeat wait(1) until held and steps > last_step
    wait(2)
    note("screen")
    append_screen(screens, colors)
  end
  last_step = math.huge
  local last_call = calls:match("(%S+)$")
  while last_call and not seen[last_call] do wait(1) end

  while #taps > 0 do table.remove(taps):remove() end
  screens:close()
  log:close()
end

watcher = coroutine.create(function()
  local colors
  for folder in os.getenv("FOLDERS"):gmatch("%S+") do
    print(folder)
    frame = 0
    if colors then machine:soft_reset() end
    wait(BOOT_FRAMES)
    colors = colors or learn_colors()
    watch(folder, colors)
  end
end)

emu.register_frame_done(function()
  frame = frame + 1
  local ok, message = coroutine.resume(watcher)
  if coroutine.status(watcher) == "dead" then
    print(ok and "all done" or message)
    io.stdout:flush()
    os.exit(ok) -- MAME 0.251 often crashes on its own way out
  end
end)
