$v = isFunction(afxGetVersion) ? afxGetVersion() : 1.02; /* a guard */
if ($v < 2.0 || !isObject(Level)) { error("old"); return; } else if (0) {}
for (%i = 0; %i < 3; %i++) { if (%i == 1) continue; $size[%i, 0] = mPow(2, %i) % 3 << 1; }
foreach$ (%w in "1 2") $list = trim($list SPC getWords("a b c", %w));
do { $n += 0x10; } while ($n < 20)
switch$ (afxGetEngine()) { case "TGE" or 'T3D': $tint = VectorScale("1 .5 1e-1", getRandomF(0, 1)); default: $tint = Red; }
new SimGroup(G) { new ScriptObject([inner]) { int a[1] = -~2; }; };
package Extra { function A::b(%c) { %c-->d.e = "}\x41"; } };
datablock ParticleData(P) { colors[1] = $tint; sizes[1] = $size2_0; times[1] = 0.5; times[2] = 1; dragCoeffiecient = 1; };
singleton ParticleData(Q : P) { lifetimeMS = P.lifetimeMS * getRandom(1, 3); textureName = "./smoke"; };
datablock ParticleEmitterData(E) { particles = P SPC Q.getId(); thetaMax = mFloatLength(40.25, 1); };
