-- Runs in MAME: starts program.prg from BASIC and watches its calls of fire_step. See run-c64.
local machine = manager.machine
local cpu = machine.devices[":u7"]
local bus = cpu.spaces["program"]
local ram = emu.item(machine.devices[":ram"].items["0/m_pointer"])
local screen = machine.screens[":screen"]

local BOOT_FRAMES, BORDER, JMP = 10, 0xD020, 0x4C
-- The display and as much border as an NTSC machine has.
local WIDTH, HEIGHT, TOP = 384, 220, screen.height > 240 and 25 or 0

local function contents(name)
  local file = assert(io.open(name, "rb"))
  local text = file:read("a")
  file:close()
  return text
end

local labels = {}
for address, name in contents("program.labels"):gmatch("al C?:?(%x+) %._?(%S+)") do
  labels[name] = tonumber(address, 16)
end

local log = assert(io.open("events", "w"))
local frame, steps, last_step, seen = 0, 0, -1, {}

local function note(event)
  seen[event] = true
  log:write(("%s %d %d\n"):format(event, frame, steps))
end

local function wait(frames)
  for _ = 1, frames do coroutine.yield() end
end

local function pixel(pixels, x, y)
  return (("=I4"):unpack(pixels, 4 * (y * screen.width + x) + 1))
end

-- MAME has a palette of its own, so each colour is shown once in the border.
local function learn_colors()
  local colors = {}
  for color = 0, 15 do
    bus:write_u8(BORDER, color)
    wait(2)
    colors[pixel(screen:pixels(), 8, TOP + 100)] = string.char(color)
  end
  return colors
end

local function append_screen(file, colors)
  local pixels, indices = screen:pixels(), {}
  for y = TOP, TOP + HEIGHT - 1 do
    for x = 0, WIDTH - 1 do indices[#indices + 1] = colors[pixel(pixels, x, y)] end
  end
  file:write(table.concat(indices))
end

local function load_and_run(program)
  local address = ("<I2"):unpack(program)
  for i = 3, #program do ram:write(address + i - 3, program:byte(i)) end
  bus:write_u16(0x2D, address + #program - 2)
  for i, key in ipairs({("RUN\r"):byte(1, -1)}) do ram:write(0x276 + i, key) end
  ram:write(0xC6, 4)
end

-- Calls `action` with the offset of each byte that is fetched for the instruction at a label. The taps
-- are global so that they are not collected.
taps = {}
local function on_fetch(name, action)
  local start = assert(labels[name], name)
  taps[name] = bus:install_read_tap(start, start + 2, name, function(address)
    if cpu.state["CURPC"].value == start then return action(address - start) end
  end)
end

local function watch()
  wait(BOOT_FRAMES)
  local colors = learn_colors()
  load_and_run(contents("program.prg"))

  -- A step spans frames, so for a still picture the next call finds a jump to itself. Calls are counted
  -- at the second byte, since an interrupt can discard the first.
  local held, jump = false, ("<BI2"):pack(JMP, labels.fire_step)
  on_fetch("fire_step", function(offset)
    if offset == 0 then held = steps > last_step end
    if held then return jump:byte(offset + 1) end
    if offset == 1 then
      note("step")
      steps = steps + 1
    end
  end)
  for name in os.getenv("CALLS"):gmatch("%S+") do
    on_fetch(name, function(offset) if offset == 1 then note(name) end end)
  end

  local screens = assert(io.open("screens", "wb"))
  for step in os.getenv("STEPS"):gmatch("%d+") do
    last_step = tonumber(step)
    repeat wait(1) until held and steps > last_step
    wait(2)
    note("screen")
    append_screen(screens, colors)
  end

  screens:close()
  last_step = math.huge
  local last_call = os.getenv("CALLS"):match("(%S+)$")
  while last_call and not seen[last_call] do wait(1) end
end

local watcher = coroutine.create(watch)
emu.register_frame_done(function()
  frame = frame + 1
  local ok, message = coroutine.resume(watcher)
  if coroutine.status(watcher) == "dead" then
    if ok then note("end") else print(message) end
    log:close()
    os.exit(ok) -- MAME 0.251 often crashes on its own way out
  end
end)
