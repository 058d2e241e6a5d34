exec("./sub.cs");
datablock afxMagicMissileData(M) { muzzleVelocity = 12; particleEmitter = E; };
datablock afxXM_AimData(A) { aimZOnly = true; };
datablock afxEffectWrapperData(W) { effect = E; constraint = "caster.Bip01 Head"; posConstraint2 = target; delay = "$$ %%._wait[##]"; fadeOutTime = 0.5; xfmModifiers[0] = A; forcedBBox = "-1 -1 0 1 1 2"; };
datablock afxEffectWrapperData(T : W) { constraint = missile; };
datablock afxMagicSpellData(S) { castingDur = 1; numCastingLoops = 2; missile = M; addCastingEffect = W; addDeliveryEffect = T; _gap = 0.2; };
add_hit(S);
function S::onActivate(%this, %spell) { %most = %spell._gap * 2; %spell._wait[%i] = getRandomF(0, %most); }

datablock afxParticlePoolData(Pool) { poolType = "two-pass"; baseColor = "0 0 0 1"; };
datablock ParticleData(P) { spinRandomMax = 90; useInvAlpha = true; };
datablock afxParticleEmitterConeData(E) { particles = P; poolData = Pool; fadeAlpha = 1; vector = "0 1 1"; spreadMax = 30; };
datablock DebrisData(D) { shapeFile = "a"; velocity = 5; emitters[0] = E; numBounces = 2; staticOnMaxBounce = 1; };
datablock ExplosionData(X) { particleEmitter = E; emitter[1] = E; debris = D; debrisNum = 3; lifetimeMS = 300; };
datablock afxEffectWrapperData(Hit) { effect = X; posConstraint = impactPoint; };
function add_hit(%spell) { %spell.addImpactEffect(Hit); }
