// Datablocks to presets. In these scripts ' stands for ".
#include "support/support.h"

#include "support/scenes.h"
#include "torque/import/import.h"

#include <string.h>

#define SPARK "datablock ParticleData(P) {}; datablock afxParticleEmitterVectorData(E) { particles = P; };"
#define WRAPPER(name, fields) "datablock afxEffectWrapperData(" name ") { " fields " };"
#define EMITTING(fields) WRAPPER("W", "effect = E; constraint = anchor; " fields)

static status_t try_import(fixture_t *fixture, const char *script, const char *effect, dialect_id_t dialect,
                           buffer_t *out) {
    char *text = arena_printf(fixture->arena, "%s", script);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    const script_source_t source = {"no-such-folder/test.cs", text, strlen(text)};
    const import_desc_t desc = {
        {&source, 1, 1, SCRIPT_MAX_WORK / 8, dialect}, effect, .textures = &(path_list_t){0}};
    return import_preset(fixture->arena, &desc, out, &fixture->diag);
}

static const scene_t *import_as(fixture_t *fixture, const char *script, const char *effect,
                                dialect_id_t dialect) {
    buffer_t out = {.arena = fixture->arena};
    assert_ok(fixture, try_import(fixture, script, effect, dialect, &out));
    return scene_from(fixture, fixture_preset(fixture, "%s", buffer_text(&out)));
}

static const scene_t *import_effect(fixture_t *fixture, const char *script, const char *effect) {
    return import_as(fixture, script, effect, DIALECT_TORQUE3D_3_AFX);
}

static const instance_t *nth(const scene_t *scene, effect_kind_t type, size_t number) {
    for (size_t i = 0; i < scene->instances.count; i++)
        if (scene->instances.items[i].effect->settings->type == type && number-- == 0)
            return &scene->instances.items[i];
    fail_msg("there are too few effects of type %s", effect_kind_names[type]);
    return NULL;
}

static const emitter_settings_t *emitter_of(const scene_t *scene, size_t number) {
    return &nth(scene, EFFECT_EMITTER, number)->effect->settings->emitter;
}

static vec3_t place_at(const scene_t *scene, size_t emitter, double time) {
    return instance_pose(nth(scene, EFFECT_EMITTER, emitter), time).position;
}

#define assert_range(range, expected_low, expected_high)                                                     \
    assert_near(fabs((range).low - (expected_low)) + fabs((range).high - (expected_high)), 0, 1e-9)
// The first birth comes one period late, and so the emitter starts then.
#define PERIOD 0.1
#define assert_span(instance, from, until)                                                                   \
    assert_range(((range_t){(instance)->start, (instance)->end}), (from) + PERIOD, until)

static void a_bare_emitter_has_the_engines_defaults(void **state) {
    const scene_t *scene = import_effect(
        *state, "datablock ParticleData(P) {}; datablock ParticleEmitterData(E) { particles = P; };", NULL);
    const emitter_settings_t *emitter = emitter_of(scene, 0);
    const particle_settings_t *particle = scene->settings.particles.items;
    assert_near(emitter_rate(emitter), 10, 0);
    assert_range(emitter->speed, 1, 3);
    assert_range(emitter->spread, 0, 180);
    assert_int_equal(emitter->distribution, DISTRIBUTION_ANGLE);
    assert_range(particle->life, 1, 1);
    assert_int_equal(particle->look.blend, BLEND_ADD);
    assert_span(nth(scene, EFFECT_EMITTER, 0), 0, scene->duration);
    assert_true(scene->duration >= 2 && scene->settings.cameras.items[0].fit);
}

static void particles_keep_their_curves_and_motion(void **state) {
    const scene_t *scene = import_effect(
        *state,
        "datablock ParticleData(Smoke) { lifetimeMS = 2000; lifetimeVarianceMS = 500; useInvAlpha = 1;"
        "  times[0] = 0.1; times[1] = 0.5; times[2] = 0.25; times[3] = 0.75; times[5] = 1; sizes[1] = 2; "
        "sizes[2] = 4;"
        "  sizes[3] = 6; sizes[5] = 9; sizeBias = 0.5; colors[3] = '1 0 0 0.2'; spinSpeed = -2; "
        "spinRandomMin = 10;"
        "  spinRandomMax = 30; dragCoefficient = 1.5; gravityCoefficient = -0.1; inheritedVelFactor = 1; };"
        "datablock afxParticleEmitterConeData(E) { particles = 'Smoke smoke'; spreadMax = 360; vector = '0 3 "
        "4';"
        "  ejectionInvert = true; ejectionPeriodMS = 8; };",
        NULL);
    const particle_settings_t *particle = scene->settings.particles.items;
    assert_int_equal(scene->settings.particles.count, 1);
    assert_range(particle->life, 1.5, 2.5);
    assert_range(particle->look.spin, -60, -20);
    assert_range(particle->look.scale, 0.5, 0.5);
    assert_near(curve_number(particle->look.size, 0.25), 1.5, 1e-9);
    assert_near(curve_number(particle->look.size, 0.625), 5, 1e-9);
    assert_near(curve_number(particle->look.size, 1), 6, 0);
    assert_near(curve_color(particle->look.color, 1).a, 0.2, 1e-9);
    assert_true(particle->drag.low == 1.5 && particle->gravity == -0.1 && particle->inherit == 0);
    assert_int_equal(particle->look.blend, BLEND_ALPHA);
    assert_string_equal(particle->look.texture, "puff");
    const emitter_settings_t *emitter = emitter_of(scene, 0);
    assert_int_equal(emitter->particles.count, 2);
    assert_range(emitter->spread, 0, 179.5);
    assert_range(emitter->speed, -3, -1);
    assert_vector(emitter->direction, 0, 0.6, 0.8, 1e-9);
    assert_near(emitter_rate(emitter), 125, 0);
}

static void older_engines_add_their_spins(void **state) {
    static const char script[] =
        "datablock ParticleData(Slow) { spinSpeed = 10; spinRandomMin = -50; spinRandomMax = 50; };"
        "datablock ParticleData(Steady) { spinSpeed = 9000; useInvAlpha = true; };"
        "datablock ParticleData(Loose) { spinRandomMin = -200; spinRandomMax = 200; };"
        "datablock ParticleEmitterData(E) { particles = 'Slow Steady Loose'; };";
    for (dialect_id_t dialect = DIALECT_TGE; dialect <= DIALECT_TRIBES2; dialect++) {
        const particle_settings_t *kinds = import_as(*state, script, NULL, dialect)->settings.particles.items;
        assert_range(kinds[0].look.spin, -40, 60);
        assert_range(kinds[1].look.spin, 9000, 9000);
        assert_range(kinds[2].look.spin, -200, 200);
        assert_int_equal(kinds[1].look.blend, dialect == DIALECT_TGE_AFX ? BLEND_ADD : BLEND_ALPHA);
    }
    const particle_settings_t *kinds =
        import_as(*state, script, NULL, DIALECT_TORQUE3D_3)->settings.particles.items;
    assert_range(kinds[0].look.spin, -500, 500);
    assert_range(kinds[1].look.spin, 0, 0);
}

static void each_engine_has_its_own_unset_keys_and_limits(void **state) {
    static const char script[] =
        "datablock ParticleData(P) { times[1] = 0.33; sizes[1] = 2; sizes[2] = 4; dragCoefficient = 8; };"
        "datablock ParticleEmitterData(E) { particles = P; };";
    static const struct {
        dialect_id_t dialect;
        double late, last, drag;
    } cases[] = {{DIALECT_TORQUE3D, 2, 2, 5}, {DIALECT_TORQUE3D_3, 4, 1, 5}, {DIALECT_TGE, 2.985, 4, 2.99}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const particle_settings_t *kind =
            import_as(*state, script, NULL, cases[i].dialect)->settings.particles.items;
        assert_near(curve_number(kind->look.size, 0.66), cases[i].late, 1e-3);
        assert_near(curve_number(kind->look.size, 1), cases[i].last, 1e-9);
        assert_near(kind->drag.low, cases[i].drag, 0);
    }
}

static void births_start_a_period_late_and_an_emitters_own_life_counts_from_then(void **state) {
    static const struct {
        const char *script;
        uint64_t births;
    } cases[] = {{SPARK EMITTING("lifetime = 0.55;"), 5},
                 {SPARK EMITTING("lifetime = 0.075;") "E.ejectionPeriodMS = 40;", 1},
                 {SPARK EMITTING("lifetime = 9;") "E.lifetimeMS = 1;", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(nth(import_effect(*state, cases[i].script, "W"), EFFECT_EMITTER, 0)->births,
                         cases[i].births);
    const fixture_t *fixture = *state;
    assert_int_equal(try_import(*state, SPARK EMITTING("lifetime = 0.4;") "E.ejectionPeriodMS = 500;", "W",
                                DIALECT_AUTO, &(buffer_t){.arena = fixture->arena}),
                     STATUS_BAD_INPUT);
    assert_message(*state, "it ends before its first period does");
}

static color_t color_of(fixture_t *fixture, const char *changes, dialect_id_t dialect, double at) {
    const char *script = arena_printf(
        fixture->arena, SPARK "P.colors[0] = '0.216 0.216 0.216 1'; P.colors[1] = '0 0 0 1'; %s", changes);
    return curve_color(import_as(fixture, script, NULL, dialect)->settings.particles.items[0].look.color, at);
}

static void only_torque3d_4_has_linear_colours(void **state) {
    assert_near(color_of(*state, "", DIALECT_TORQUE3D_3_AFX, 0).r, 0.216, 0.003);
    assert_near(color_of(*state, "", DIALECT_TORQUE3D, 0).r, 128 / 255.0, 0);
    assert_near(color_of(*state, "", DIALECT_TORQUE3D, 0.5).r, 92 / 255.0, 0.03);
    // A lone sprite keeps its light. Of a pile, which the engine shows far less bright than its sum, each
    // adds less.
    assert_near(color_of(*state, "E.ejectionVelocity = 20;", DIALECT_TORQUE3D, 0).a, 1, 0);
    assert_near(color_of(*state, "E.ejectionVelocity = 0.1; E.velocityVariance = 0;", DIALECT_TORQUE3D, 0).a,
                0.3, 0.1);
    // Half the light of a grey background is left, which shows as 0.7 of it.
    assert_near(color_of(*state, "P.useInvAlpha = 1; P.colors[0] = '0 0 0 0.5';", DIALECT_TORQUE3D, 0).a, 0.3,
                0.02);
}

static void wrappers_are_timed_by_their_phase(void **state) {
    const scene_t *scene = import_effect(
        *state,
        SPARK "datablock afxParticleEmitterVectorData(Fading : E) { fadeSize = true; };" WRAPPER(
            "Cast", "effect = Fading; constraint = 'caster.Bip01 Head'; delay = 0.5; fadeOutTime = 0.25;")
            WRAPPER("Trail", "effect = E; posConstraint = missile;") WRAPPER(
                "Hit",
                "effect = E; posConstraint = impactPoint; lifetime = 1; fadeOutTime = 1; lifetimeBias = 0.5;")
                WRAPPER("Unstopped",
                        "effect = E; constraint = target;") "datablock afxMagicMissileData(M) { "
                                                            "muzzleVelocity = 16; };"
                                                            "datablock afxMagicSpellData(S) { castingDur = "
                                                            "2; missile = M; addCastingEffect = Cast;"
                                                            "  addDeliveryEffect = Trail; addImpactEffect = "
                                                            "Hit; addImpactEffect = Unstopped; };",
        NULL);
    assert_span(nth(scene, EFFECT_EMITTER, 0), 0.5, 2.25);
    assert_int_equal(emitter_of(scene, 0)->fades.items[0], FADES_SIZE);
    assert_vector(place_at(scene, 0, 1), 0, 0, 1.8, 0);
    assert_span(nth(scene, EFFECT_EMITTER, 1), 2, 2.5);
    assert_vector(place_at(scene, 1, 2.25), 0, 4, 1, 1e-6);
    assert_span(nth(scene, EFFECT_EMITTER, 2), 2.5, 3.5);
    assert_near(nth(scene, EFFECT_EMITTER, 2)->effect->settings->fade_out, 0, 0);
    assert_vector(place_at(scene, 2, 3), 0, 8, 1, 0);
    assert_int_equal(scene->settings.effects.count, 3);
    assert_near(scene->duration, 4.5, 0);
}

static void an_endless_effectron_loops_for_two_seconds_or_more(void **state) {
    const scene_t *scene =
        import_effect(*state,
                      SPARK EMITTING("lifetime = 0.3;") "datablock afxEffectronData(F) { duration = 0.75; "
                                                        "numLoops = -1; addEffect = W; };",
                      NULL);
    assert_true(scene->settings.loop);
    assert_near(scene->settings.duration, 2.25, 0);
    assert_span(nth(scene, EFFECT_EMITTER, 2), 1.5, 1.8);
}

static void a_spell_may_linger_without_end(void **state) {
    const scene_t *scene = import_effect(
        *state,
        SPARK EMITTING("") "datablock afxPhraseEffectData(Held) { phraseType = continuous; addEffect = W; };"
                           "datablock afxEffectWrapperData(H) { effect = Held; delay = 1; };"
                           "datablock afxMagicSpellData(S) { castingDur = 2; lingerDur = $AFX::INFINITE_TIME;"
                           "  addLingerEffect = W; addLingerEffect = H; };",
        "S");
    assert_span(nth(scene, EFFECT_EMITTER, 0), 2, scene->duration);
    assert_span(nth(scene, EFFECT_EMITTER, 1), 3, scene->duration);
}

static void a_spin_and_an_offset_become_a_turning_mooring(void **state) {
    const scene_t *scene = import_effect(
        *state,
        SPARK "datablock afxXM_SpinData(S) { spinAngle = 90; spinRate = 45; };"
              "datablock afxXM_LocalOffsetData(O) { localOffset = '0 2 1'; };" EMITTING(
                  "lifetime = 4; xfmModifiers[0] = S; xfmModifiers[1] = O; xfmModifiers[3] = O;"),
        "W");
    assert_int_equal(scene->settings.paths.count, 0);
    assert_vector(place_at(scene, 0, 1), M_SQRT2, -M_SQRT2, 1, 1e-3);
    assert_vector(place_at(scene, 0, 2), 0, -2, 1, 1e-3);
}

static void a_path_keeps_its_points_and_a_follower_stops_with_it(void **state) {
    const scene_t *scene =
        import_effect(*state,
                      SPARK "datablock afxPathData(Bend) { points = '0 0 0  0 1 0  0 1 3'; mult = 2; reverse "
                            "= true; delay = 1; lifetime = 2; };"
                            "datablock afxXM_SpinData(S) { spinAngle = 90; }; datablock "
                            "afxXM_PathConformData(C) { paths = Bend; };"
                            "datablock afxMooringData(M) {};" WRAPPER(
                                "Lead", "effect = M; constraint = anchor; effectName = Head; lifetime = 4; "
                                        "xfmModifiers[0] = S; xfmModifiers[1] = C;")
                                WRAPPER("Tail", "effect = E; constraint = '#effect.head'; delay = 0.5; "
                                                "lifetime = 9;") "datablock afxEffectGroupData(G) { "
                                                                 "addEffect = Tail; addEffect = Lead; };",
                      NULL);
    assert_int_equal(scene->settings.paths.items[0].points.count, 3);
    assert_span(nth(scene, EFFECT_EMITTER, 0), 0.5, 4);
    assert_vector(place_at(scene, 0, 1), 2, 0, 6, 1e-4);
    assert_vector(place_at(scene, 0, 2.5), 2, 0, 0, 1e-4);
    assert_vector(place_at(scene, 0, 3.5), 0, 0, 0, 1e-4);
}

static void other_motion_is_baked_to_a_centimetre(void **state) {
    const scene_t *scene = import_effect(
        *state,
        SPARK "datablock afxXM_SpinData(S) { spinAxis = '1 0 0'; spinRate = 180; };"
              "datablock afxXM_LocalOffsetData(O) { localOffset = '0 0 3'; fadeInTime = 4; };"
              "datablock afxXM_OscillateData(Sway) { max = '1 0 0'; speed = 5; };" EMITTING(
                  "lifetime = 4; xfmModifiers[0] = S; xfmModifiers[1] = O; xfmModifiers[2] = Sway;"),
        "W");
    for (int i = 1; i < 40; i++) {
        const double time = i / 10.0, radius = 0.75 * time;
        assert_vector(place_at(scene, 0, time), sin(5 * time), radius * sin(M_PI * time),
                      radius * cos(M_PI * time), 0.011);
    }
    assert_message(*state, "\"W\" keeps the direction that it starts with");
}

static void a_projectile_flies_along_its_z_until_it_lands(void **state) {
    const scene_t *scene = import_effect(
        *state,
        SPARK
        "datablock afxProjectileData(Shell) { muzzleVelocity = 9.81; isBallistic = true; particleEmitter = E;"
        "  launchDirMethod = orientConstraint; };"
        "datablock afxXM_SpinData(Tilt) { spinAxis = '1 0 0'; spinAngle = 60; };" WRAPPER(
            "W", "effect = Shell; constraint = anchor; xfmModifiers[0] = Tilt;"),
        "W");
    const ballistic_settings_t *flight = &scene->settings.paths.items[0].ballistic;
    assert_range(flight->elevation, 30, 30);
    assert_range(flight->speed, 9.81, 9.81);
    assert_span(nth(scene, EFFECT_EMITTER, 0), 0, 1);
}

static void groups_give_indices_and_counts(void **state) {
    const scene_t *scene = import_effect(
        *state,
        SPARK EMITTING(
            "delay = '$$ ## / 2'; lifetime = 1;") "datablock DebrisData(D) { shapeFile = 'rock.dts'; "
                                                  "velocity = 10; velocityVariance = 2; lifetimeVariance "
                                                  "= 0.5; numBounces = 1; };"
                                                  "datablock afxXM_RandomRotData(R) { thetaMin = 10; "
                                                  "thetaMax = 40; phiMin = 0; phiMax = 20; };" WRAPPER(
                                                      "Rock",
                                                      "effect = D; constraint = anchor; xfmModifiers[0] "
                                                      "= R;") "datablock afxEffectGroupData(Row) { count "
                                                              "= 2; assignIndices = 1; indexOffset = 1; "
                                                              "addEffect = W; };"
                                                              "datablock afxEffectGroupData(Heap) { "
                                                              "count = 3; addEffect = W; };"
                                                              "datablock afxEffectGroupData(Rocks) { "
                                                              "count = 45; count = '$$ %%._rocks'; "
                                                              "addEffect = Rock; };"
                                                              "datablock afxEffectronData(F) { addEffect "
                                                              "= Row; addEffect = Heap; addEffect = "
                                                              "Rocks; };",
        NULL);
    const effect_settings_t *effects = scene->settings.effects.items;
    assert_range(effects[0].delay, 0.5 + PERIOD, 0.5 + PERIOD);
    assert_range(effects[1].delay, 1 + PERIOD, 1 + PERIOD);
    assert_int_equal(effects[2].count, 3);
    assert_int_equal(effects[3].count, 45);
    assert_range(effects[3].life, 1.5, 3.5);
    assert_range(effects[3].debris.speed, 8, 12);
    assert_range(effects[3].debris.elevation, 50, 80);
    assert_range(effects[3].debris.heading, 90, 110);
    assert_int_equal(effects[3].debris.bounces.low, 100);
    assert_int_equal(effects[4].solid.shape, SOLID_GROUND);
}

static void debris_thrown_straight_up_or_down_has_no_heading(void **state) {
    const fixture_t *fixture = *state;
    for (int tilt = -90; tilt <= 90; tilt += 180) {
        const char *script =
            arena_printf(fixture->arena,
                         "datablock DebrisData(E) {}; datablock afxXM_SpinData(Turn) { spinAngle = 37; };"
                         "datablock afxXM_SpinData(Tilt) { spinAxis = '1 0 0'; spinAngle = %d; };" EMITTING(
                             "xfmModifiers[0] = Turn; xfmModifiers[1] = Tilt;"),
                         tilt);
        const effect_settings_t *rock = import_effect(*state, script, "W")->settings.effects.items;
        assert_range(rock->debris.elevation, -tilt, -tilt);
        assert_range(rock->debris.heading, 0, 0);
    }
}

static void a_pool_joins_its_emitters_boxes_and_has_one_blend(void **state) {
    const scene_t *scene = import_effect(
        *state,
        "datablock afxParticlePoolData(Cloud) { poolType = TwoPass; baseColor = '0 0 0 0.6'; blendWeight = "
        "0.5; };"
        "datablock ParticleData(P) {};"
        "datablock ParticleEmitterData(E) { particles = P; poolData = Cloud; blendStyle = SUBTRACTIVE; "
        "poolDepthFade = 1; };"
        "datablock ParticleEmitterData(E2 : E) { blendStyle = 'ADDITIVE'; };"
        "datablock afxXM_WorldOffsetData(O) { worldOffset = '5 0 0'; };" EMITTING(
            "forcedBBox = '-1 -1 0 1 1 2'; sortPriority = 100;")
            WRAPPER(
                "W2 : W",
                "effect = E2; xfmModifiers[0] = O; sortPriority = 20;") "datablock afxEffectGroupData(G) { "
                                                                        "addEffect = W; addEffect = W2; };",
        NULL);
    const pool_settings_t *pool = scene->settings.pools.items;
    assert_true(pool->mode == POOL_TWO_PASS && pool->weight == 0.5 && pool->base.a == 0.6);
    assert_vector(pool->bounds.low, -1, -1, 0, 0);
    assert_vector(pool->bounds.high, 6, 1, 2, 0);
    assert_int_equal(pool->priority, 107);
    assert_true(emitter_of(scene, 1)->depth_fade && !emitter_of(scene, 1)->radial_fade);
    assert_int_equal(scene->settings.particles.count, 1);
    assert_int_equal(scene->settings.particles.items[0].look.blend, BLEND_ALPHA);
    scene = import_effect(
        *state,
        "datablock afxParticlePoolData(Cloud) {};" SPARK "E.poolData = Cloud;"
        "datablock afxParticleEmitterVectorData(E2 : E) { blendStyle = normal; };" EMITTING("") WRAPPER(
            "W2 : W", "effect = E2;") "datablock afxEffectGroupData(G) { addEffect = W; addEffect = W2; };",
        NULL);
    assert_int_equal(scene->settings.particles.count, 1);
    assert_int_equal(scene->settings.particles.items[0].look.blend, BLEND_ADD);
}

static void a_stock_explosion_bursts_emits_and_throws(void **state) {
    const scene_t *scene = import_effect(
        *state,
        "datablock ParticleData(P) { inheritedVelFactor = 0.5; }; datablock ParticleEmitterData(E) { "
        "particles = P; };"
        "datablock DebrisData(D) { emitters[1] = E; };"
        "datablock ExplosionData(Late) { delayMS = 300; lifetimeMS = 200; emitter[2] = E; };"
        "datablock ExplosionData(X) { particleEmitter = E; particleDensity = 30; debris = D; debrisNum = 4;"
        "  debrisVelocity = 7; subExplosion[1] = Late; };",
        NULL);
    assert_int_equal(emitter_of(scene, 0)->burst.low, 30);
    assert_range(nth(scene, EFFECT_DEBRIS, 3)->effect->settings->debris.speed, 7, 7);
    assert_non_null(nth(scene, EFFECT_EMITTER, 4)->carrier->rock);
    assert_near(scene->settings.particles.items[emitter_of(scene, 4)->particles.items[0].index].inherit, 0.5,
                0);
    assert_span(nth(scene, EFFECT_EMITTER, 5), 0.3, 0.5);
}

static void a_billboard_follows_its_visibility_keys(void **state) {
    const scene_t *scene =
        import_effect(*state,
                      "datablock afxBillboardData(E) { dimensions = '2 3'; color = '1 1 1 0.8'; };" EMITTING(
                          "lifetime = 4; scaleFactor = 2; visibilityKeys = '0:0 1:1 4:0.5';"),
                      "W");
    const look_settings_t *glow = &nth(scene, EFFECT_GLOW, 0)->effect->settings->glow;
    assert_true(glow->size.items[0].value == 4 && glow->aspect == 1.5);
    assert_near(curve_color(glow->color, 0.25).a, 0.8, 1e-9);
    assert_near(curve_color(glow->color, 1).a, 0.4, 1e-9);
}

static void an_effect_that_shows_nothing_gives_way_to_its_emitter(void **state) {
    static const char script[] = SPARK WRAPPER("Loose", "effect = E; lifetime = 1;")
        WRAPPER("Circle", "effect = E; lifetime = 1; effectName = C; constraint = "
                          "'#effect.C';") "datablock afxEffectGroupData(G) { addEffect = "
                                          "G; addEffect = Loose; addEffect = Circle; };";
    assert_string_equal(nth(import_effect(*state, script, NULL), EFFECT_EMITTER, 0)->effect->settings->name,
                        "E");
    assert_message(*state, "\"Loose\" shows nothing, as in the engine: it has no position constraint");
    const fixture_t *fixture = *state;
    assert_int_equal(try_import(*state, script, "G", DIALECT_AUTO, &(buffer_t){.arena = fixture->arena}),
                     STATUS_BAD_INPUT);
}

static void an_opening_that_cannot_be_shown_is_skipped(void **state) {
    static const char script[] =
        SPARK "datablock afxModelData(Model) {};"
              "datablock afxXM_SpinData(Turn) { spinRate = 9; };"
              "datablock afxXM_LocalOffsetData(Arm) { localOffset = '0 2 0'; };"
              "datablock afxEffectWrapperData(Moth) { effect = Model; constraint = anchor; effectName = moth;"
              "  isConstraintSrc = true; xfmModifiers[0] = Turn; xfmModifiers[1] = Arm; };"
              "datablock afxEffectWrapperData(W) { effect = E; constraint = '#effect.moth'; delay = 10; "
              "lifetime = 3; };"
              "datablock afxEffectronData(F) { duration = 20; addEffect = Moth; addEffect = W; };";
    const scene_t *scene = import_effect(*state, script, NULL);
    assert_span(nth(scene, EFFECT_EMITTER, 0), 0, 3);
    assert_vector(place_at(scene, 0, 2.5), 2 * cos(M_PI / 8), -2 * sin(M_PI / 8), 0, 1e-3);
    assert_near(scene->duration, 4, 0);
}

static void what_is_asked_for_by_name_shows(void **state) {
    static const char script[] =
        SPARK "datablock afxEffectWrapperData(W) { effect = E; constraint = anchor; };"
              "datablock afxEffectGroupData(Off) { groupEnabled = false; addEffect = W; };"
              "datablock afxPathData(Bolt) { points = '$$ makeBolt()'; };"
              "datablock afxParticleEmitterPathData(Pathless) { particles = P; paths = Bolt; };";
    assert_int_equal(import_effect(*state, script, "Off")->settings.effects.count, 1);
    assert_int_equal(emitter_of(import_effect(*state, script, "Pathless"), 0)->shape, EMITTER_VECTOR);
}

static void a_huge_count_is_refused(void **state) {
    const fixture_t *fixture = *state;
    assert_int_equal(
        try_import(
            *state,
            SPARK EMITTING("") "datablock afxEffectGroupData(G) { count = 999999999; addEffect = W; };", NULL,
            DIALECT_AUTO, &(buffer_t){.arena = fixture->arena}),
        STATUS_BAD_INPUT);
    assert_message(*state, "too much work");
}

static void a_zodiac_lies_on_the_ground_and_leaves_its_residue(void **state) {
    const scene_t *scene = import_effect(
        *state,
        "datablock afxZodiacData(Z) { radius = 2; growthRate = 1; growInTime = 1; startAngle = 20; "
        "rotationRate = 30;"
        "blend = additive; }; datablock afxXM_WorldOffsetData(O) { worldOffset = '1 2 3'; };" WRAPPER(
            "W", "effect = Z; constraint = anchor; lifetime = 2; fadeOutTime = 1; residueLifetime = 5; "
                 "xfmModifiers[0] = O;"),
        "W");
    const instance_t *zodiac = nth(scene, EFFECT_GLOW, 0), *residue = nth(scene, EFFECT_GLOW, 1);
    const look_settings_t *look = zodiac->effect->look.settings, *left = residue->effect->look.settings;
    assert_true(look->facing == FACING_GROUND && look->blend == BLEND_ADD);
    assert_vector(zodiac->pose.position, 1, 2, 0, 0);
    assert_near(curve_number(look->size, 0.25), 2.5, 1e-3); // halfway through growing in
    assert_near(curve_number(look->size, 0.75), 7, 1e-3);
    assert_true(look->angle.low == -20 && look->spin.low == -30);
    assert_true(residue->start == 2 && residue->end == 8 && residue->effect->settings->fade_out == 1);
    assert_true(left->size.items[0].value == 8 && left->angle.low == -80 && left->spin.low == 0);
    scene = import_effect(*state, SPARK "E.alignParticles = true; E.alignDirection = '0 0 1';", NULL);
    assert_int_equal(scene->settings.particles.items[0].look.facing, FACING_GROUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_zodiac_lies_on_the_ground_and_leaves_its_residue),
        TEST(a_bare_emitter_has_the_engines_defaults),
        TEST(particles_keep_their_curves_and_motion),
        TEST(older_engines_add_their_spins),
        TEST(each_engine_has_its_own_unset_keys_and_limits),
        TEST(births_start_a_period_late_and_an_emitters_own_life_counts_from_then),
        TEST(only_torque3d_4_has_linear_colours),
        TEST(wrappers_are_timed_by_their_phase),
        TEST(an_endless_effectron_loops_for_two_seconds_or_more),
        TEST(a_spell_may_linger_without_end),
        TEST(a_spin_and_an_offset_become_a_turning_mooring),
        TEST(a_path_keeps_its_points_and_a_follower_stops_with_it),
        TEST(other_motion_is_baked_to_a_centimetre),
        TEST(a_projectile_flies_along_its_z_until_it_lands),
        TEST(groups_give_indices_and_counts),
        TEST(debris_thrown_straight_up_or_down_has_no_heading),
        TEST(a_pool_joins_its_emitters_boxes_and_has_one_blend),
        TEST(a_stock_explosion_bursts_emits_and_throws),
        TEST(a_billboard_follows_its_visibility_keys),
        TEST(an_effect_that_shows_nothing_gives_way_to_its_emitter),
        TEST(an_opening_that_cannot_be_shown_is_skipped),
        TEST(what_is_asked_for_by_name_shows),
        TEST(a_huge_count_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
