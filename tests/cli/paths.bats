#!/usr/bin/env bats
load common

# preset PATHS: a preset with that "paths" object.
preset() {
    printf '{"target": "particles", "paths": %s}' "$1" >p.json
}

@test "the one-liner gives a line of points for each flight" {
    firegen paths ballistic --count 20 -f string >arcs.txt
    [ "$(awk 'NF == 21 && $1 $2 $3 == "000" && $21 == 0' arcs.txt | sort -u | wc -l)" -eq 20 ]
    [ "$(firegen paths ballistic --count 1 --points 12 -f string | wc -w)" -eq 36 ]
    other_output firegen paths ballistic --count 1 --seed 2 -f string -- head -1 arcs.txt
}

@test "the formats list the same points, and --up y turns them" {
    preset '{"a": {"ballistic": {"speed": 30, "elevation": 60, "heading": 0}}}'
    [ "$(firegen paths p.json --points 3 -f string)" = "0 0 0 0 39.7259 34.4037 0 79.4519 0" ]
    [ "$(firegen paths p.json --points 3 -f string --up y)" = "0 0 0 0 34.4037 -39.7259 0 0 -79.4519" ]
    [ "$(firegen paths p.json --points 3 -f csv | sed -n '1p;3p' | xargs)" = "name,set,index,time,x,y,z a,0,0,2.648396,0,39.7259,34.4037" ]
    firegen paths p.json --points 3 -o out.json
    jq -e '.paths[0] | .points[1] == [0, 39.7259, 34.4037] and .velocity == [0, 15, 25.9808]' out.json
}

@test "a script's flight is four points with their two times, and the report measures it" {
    preset '{"a": {"ballistic": {"speed": 30, "elevation": 60, "heading": 0}}}'
    firegen paths p.json --report report.json >a.cs
    grep -F 'points = "0 -79.4519 -275.2294  0 0 0  0 79.4519 0  0 158.9037 -275.2294";' a.cs
    grep -E '^   lifetime = "43\.492[45][0-9]{3}";' a.cs
    grep -E '^   timeOffset = "19\.0978[0-9]{3}";' a.cs
    grep -E '^   lifetime = "5\.29679[0-9]{3}";' a.cs
    jq -e '.paths[0] | .time == 5.296791 and .apex == 34.40367 and .range == 79.451872 and .error > 0 and .error < 0.001' report.json
}

@test "render flies the flights that paths lists" {
    cat >p.json <<'END'
{"target": "particles", "size": [1000, 1000], "fps": 1, "duration": 3,
 "cameras": {"top": {"projection": "orthographic", "height": 1000, "position": [0, -500, 0]}},
 "paths": {"a": {"ballistic": {"speed": [20, 40], "time": 4}}},
 "effects": [{"type": "mooring", "path": "a", "effects": [{"type": "glow"}]}]}
END
    listed=$(firegen paths p.json --points 3 -f string | awk '{printf "%.1f %.1f", 500 + $4, 500 - $6}')
    drawn=$(firegen render p.json -f csv --frames 2 | awk -F, 'NR == 2 {printf "%.1f %.1f", $5, $6}')
    [ -n "$listed" ]
    [ "$listed" = "$drawn" ]
}

@test "--only picks paths, and --count leaves splines alone" {
    [ "$(firegen paths fire-tower --only rise --count 5 -f string | wc -l)" -eq 1 ]
    refused 2 'did you mean "burst"' firegen paths fire-tower --only brust
}

@test "--sets writes a group for each set and the expressions that pick one" {
    firegen paths ballistic --count 2 --sets 3 >sets.cs
    [ "$(grep 'points =' sets.cs | sort -u | wc -l)" -eq 6 ]
    [ "$(grep -c 'effectName = "FG_arc_1";' sets.cs)" -eq 3 ]
    [ "$(grep -c 'groupEnabled = "[$][$] ## == [012]";' sets.cs)" -eq 3 ]
    grep 'indexOffset = "[$][$] getRandom(0, 2)";' sets.cs
    firegen paths ballistic --count 2 --sets 3 -f string -o sets.txt
    same_output head -2 sets.txt -- firegen paths ballistic --count 2 -f string
}

@test "--live refuses what its script could not fly" {
    preset '{"a": {"ballistic": {"drag": 0.2}}}'
    refused 1 'without air drag' firegen paths p.json --live
    preset '{"a": {"ballistic": {"speed": [9, 900], "elevation": 90, "landing": 5}}}'
    firegen paths p.json >/dev/null
    refused 1 'never comes down' firegen paths p.json --live
    refused 2 'needs -f torque' firegen paths ballistic --live -f csv
}

@test "names stay text, and become distinct identifiers" {
    preset '{"a\"; quit(); //\n*/ <&>": {"ballistic": {}}, "X y": {"count": 2, "ballistic": {}}, "x-Y": {"ballistic": {}},
             "x_y_0": {"ballistic": {}}, "é": {"ballistic": {}}, "=1,2": {"ballistic": {}}}'
    for live in "" --live; do
        firegen paths p.json ${live:+"$live"} >p.cs
        [ "$(grep -v '^//' p.cs | grep -c 'quit(')" -eq 0 ]
        [ "$(grep -c '^datablock' p.cs)" -eq "$(grep -E '^datablock \w+\([A-Za-z][A-Za-z0-9_]*\)$' p.cs | cut -d'(' -f2 | sort -fu | wc -l)" ]
        [ "$(grep effectName p.cs | sort -fu | wc -l)" -eq 7 ]
    done
    firegen paths p.json -f json | jq -e '.paths[0].name == "a\"; quit(); //\n*/ <&>"'
    firegen paths p.json -f svg | grep -F '*/ &#60;&#38;&#62;</text>'
    firegen paths p.json -f csv | grep -F "\"'=1,2\",0,0,"
}

@test "the engine's limits are kept" {
    preset '{"a name that is much longer than any list of seven could bear": {"count": 300, "ballistic": {}},
             "and another long name, for a flight that takes seven paths":
                 {"ballistic": {"from": [0, 0, 900], "speed": 60, "elevation": 80, "drag": 0.15, "gravity": 0.3}}}'
    firegen paths p.json >p.cs
    awk -F'"' '/paths =/ && length($2) > 255 {exit 1}' p.cs
    awk '/^datablock/ {n = 0} /addEffect/ && ++n > 256 {exit 1}' p.cs
    awk -F'"' '/points =/ {text = ""} /points =|^ +"/ {text = text " " $2; if (length(text) > 2047 || split(text, all, " ") > 144) exit 1}' p.cs
    refused 1 '16384 datablocks' firegen paths ballistic --count 6000
    refused 1 'the limits are' firegen paths ballistic --count 100000 --points 1000 -f csv
}

@test "a flight that single precision cannot hold is named in a warning" {
    preset '{"far": {"ballistic": {"speed": 1000}}}'
    refused 0 'paths.far: in Torque3D this path is up to' firegen paths p.json
}

@test "the plot has each flight in both views" {
    firegen paths ballistic --count 5 -o plot.svg
    [ "$(grep -c '<polyline' plot.svg)" -eq 10 ]
}
