// From the constructors and initPersistFields of Torque3D 4.1, with the older names that scripts still use.
// Where the engine sets no limit, there is one here that keeps the result within a preset's.
#include "torque/engine/engine_class.h"

#include "base/array.h"
#include "torque/engine/engine.h"

#include <string.h>
#include <strings.h>

#define FIELDS(...) .fields = ((const class_field_t[]){__VA_ARGS__, {0}})
// clang-format off
#define WORDS(field, value) {field, value, 0, 0, NULL, 0}
#define EMPTY(field) WORDS(field, "")
#define FLAG(field) WORDS(field, "0")
#define WITHIN(field, value, low, high) {field, value, low, high, NULL, 0}
#define SIGNED(field, value, limit) WITHIN(field, value, -(limit), limit)
#define VARIANCE(field, value, limit, mean) {field, value, 0, limit, mean, 0}
#define SECONDS(field, value) WITHIN(field, value, 0, DAY)
#define SIGNED_SECONDS(field, value) SIGNED(field, value, DAY) /* below 0 it is endless */
#define LOOPS(field) SIGNED(field, "1", 10000)
#define DAY 86400
#define MAX_MS 86400000

static const engine_class_t object = {
    .ignored = "name inheritFrom Prototype internalName parentGroup class superClass className hidden locked "
              "canSave canSaveDynamicFields persistentId category"};

static const engine_class_t particle = {
    "ParticleData", CLASS_PARTICLE, true, &object,
    FIELDS(WITHIN("lifetimeMS", "1000", 1, MAX_MS / 2.0),
           VARIANCE("lifetimeVarianceMS", "0", MAX_MS / 2.0, "lifetimeMS"),
           WITHIN("dragCoefficient", "0", 0, ENGINE_MAX_DRAG),
           SIGNED("gravityCoefficient", "0", ENGINE_MAX_GRAVITY), SIGNED("windCoefficient", "0", 100),
           SIGNED("constantAcceleration", "0", 100), WITHIN("inheritedVelFactor", "0", 0, 1),
           SIGNED("spinSpeed", "1", ENGINE_MAX_SPIN), SIGNED("spinRandomMin", "0", ENGINE_MAX_SPIN),
           SIGNED("spinRandomMax", "0", ENGINE_MAX_SPIN), SIGNED("spinBias", "1", 1000),
           FLAG("randomizeSpinDir"), WITHIN("sizeBias", "1", 0, 1000), WITHIN("times", "", 0, 1),
           WORDS("colors", "1 1 1 1"), WITHIN("sizes", "1", 0, ENGINE_MAX_SIZE), FLAG("useInvAlpha"),
           EMPTY("textureName"), EMPTY("texture"), EMPTY("textureAsset"), EMPTY("animTexName"),
           EMPTY("textureCoords"), FLAG("animateTexture"), WORDS("animTexTiling", "0 0"),
           EMPTY("animTexFrames"), WITHIN("framesPerSec", "1", 0, ENGINE_MAX_FRAME_RATE),
           FLAG("constrainPos")),
    .ignored = "textureExtName textureExt textureExtAsset angle angleVariance"};

static const engine_class_t zodiac = {
    .base = &object,
    FIELDS(EMPTY("texture"), EMPTY("textureAsset"), WORDS("color", "1 1 1 1"), EMPTY("blend"),
           WITHIN("radius", "1", 0, 1e4), SIGNED("growthRate", "0", 1e4), SECONDS("growInTime", "0"),
           SECONDS("shrinkOutTime", "0"), SIGNED("startAngle", "0", 1e6), SIGNED("rotationRate", "0", 1e5)),
    .ignored = "trackOrientConstraint"};

static const engine_class_t emitter = {
    "ParticleEmitterData", CLASS_EMITTER, true, &object,
    FIELDS(EMPTY("particles"), WITHIN("ejectionPeriodMS", "100", 1, ENGINE_MAX_PERIOD_MS),
           WITHIN("ejectionVelocity", "2", 0, ENGINE_MAX_EJECTION),
           VARIANCE("velocityVariance", "1", ENGINE_MAX_VELOCITY_VARIANCE, "ejectionVelocity"),
           WITHIN("ejectionOffset", "0", 0, ENGINE_MAX_EJECTION),
           WITHIN("ejectionOffsetVariance", "0", 0, ENGINE_MAX_EJECTION), FLAG("ejectionInvert"),
           VARIANCE("thetaMin", "0", 180, "thetaMax"), WITHIN("thetaMax", "90", 0, 180),
           WITHIN("phiVariance", "360", 0, 360),
           WITHIN("lifetimeMS", "0", 0, MAX_MS),
           FLAG("alignParticles"), WORDS("alignDirection", "0 1 0"),
           FLAG("orientParticles"), WORDS("orientOnVelocity", "1"),
           EMPTY("blendStyle"), EMPTY("textureName"), FLAG("fadeColor"),
           FLAG("fadeAlpha"), FLAG("fadeSize"), EMPTY("poolData"), SIGNED("poolIndex", "0", 1e9),
           FLAG("poolDepthFade"), FLAG("poolRadialFade"), FLAG("useEmitterTransform")),
    .unsupported = "thetaVariance ribbonParticles useEmitterSizes useEmitterColors",
    .ignored = "periodVarianceMS softnessDistance ambientFactor overrideAdvance "
              "phiReferenceVel lifetimeVarianceMS "
              "sortParticles reverseOrder highResOnly renderReflection glow"};

static const engine_class_t afx_emitter = {
    "afxParticleEmitterData", CLASS_VECTOR_EMITTER, true, &emitter,
    FIELDS(WORDS("vector", "0 0 0"), FLAG("vectorIsWorld")), .unsupported = "fadeVelocity fadeOffset pathsTransform"};

static const engine_class_t choreographer = {
    .base = &object, .ignored = "execOnNewClients echoPacketUsage clientScriptFile clientInitFunction"};

static const engine_class_t modifier = {.base = &object, .ignored = "ignoreTimeFactor"};

static const engine_class_t weighted = {
    .base = &modifier,
    FIELDS(SECONDS("delay", "0"), SIGNED_SECONDS("lifetime", "86400"), SECONDS("fadeInTime", "0"),
           SECONDS("fadeOutTime", "0"), WITHIN("lifetimeBias", "1", 0, 1000)),
    .ignored = "fadeInEase fadeOutEase"};

static const engine_class_t projectile = {
    .base = &object,
    FIELDS(WITHIN("muzzleVelocity", "50", 0, 2000), FLAG("isBallistic"), SIGNED("gravityMod", "1", 100),
           WITHIN("lifetime", "20000", 0, MAX_MS), EMPTY("particleEmitter"))};

#define CLASS(...) (&(const engine_class_t){__VA_ARGS__})

static const engine_class_t *const classes[] = {
    &particle, &emitter, &afx_emitter,
    CLASS("afxParticleEmitterVectorData", CLASS_VECTOR_EMITTER, true, .base = &afx_emitter),
    CLASS("afxParticleEmitterConeData", CLASS_CONE_EMITTER, true, &afx_emitter,
          FIELDS(WITHIN("spreadMin", "0", 0, 360), WITHIN("spreadMax", "90", 0, 360))),
    CLASS("afxParticleEmitterDiscData", CLASS_DISC_EMITTER, true, &afx_emitter,
          FIELDS(WITHIN("radiusMin", "0", 0, 1e5), WITHIN("radiusMax", "1", 0, 1e5))),
    CLASS("afxParticleEmitterPathData", CLASS_PATH_EMITTER, true, &afx_emitter,
          FIELDS(EMPTY("paths"), WORDS("pathOrigin", "origin")),
          .ignored = "groundConform groundConformTerrain groundConformInteriors groundConformHeight"),
    CLASS("afxParticlePoolData", CLASS_POOL, true, &object,
          FIELDS(WORDS("poolType", "normal"), WORDS("baseColor", "0 0 0 1"), WITHIN("blendWeight", "1", 0, 10))),
    CLASS("afxPathData", CLASS_PATH, true, &object,
          FIELDS(EMPTY("points"), EMPTY("times"), SIGNED_SECONDS("lifetime", "0"), SIGNED_SECONDS("delay", "0"),
                 SIGNED_SECONDS("timeOffset", "0"), WORDS("loop", "constant"), SIGNED("mult", "1", 1e5),
                 WORDS("offset", "0 0 0"), FLAG("reverse")),
          .ignored = "roll echo concentric"),
    CLASS("afxBillboardData", CLASS_BILLBOARD, true, &object,
          FIELDS(WORDS("color", "1 1 1 1"), EMPTY("texture"), EMPTY("textureAsset"), WORDS("dimensions", "1 1"),
                 EMPTY("textureCoords"), EMPTY("blendStyle")),
          .unsupported = "srcBlendFactor dstBlendFactor"),
    CLASS("afxZodiacData", CLASS_ZODIAC, true, &zodiac,
          .unsupported = "altitudeMax",
          .ignored = "verticalRange scaleVerticalRange showOnTerrain showOnInteriors showInReflections "
                     "showInNonReflections interiorHorizontalOnly interiorIgnoreVertical interiorIgnoreBackfaces "
                     "interiorIgnoreOpaque interiorIgnoreTransparent altitudeFalloff altitudeShrinks altitudeFades "
                     "distanceMax distanceFalloff useGradientRange preferDestinationGradients gradientRange "
                     "invertGradientRange"),
    CLASS("afxZodiacPlaneData", CLASS_ZODIAC_PLANE, true, &zodiac, FIELDS(EMPTY("faceDir")),
          .unsupported = "useFullTransform", .ignored = "doubleSided"),
    CLASS("DebrisData", CLASS_DEBRIS, true, &object,
          FIELDS(WITHIN("velocity", "0", 0, 5000), VARIANCE("velocityVariance", "0", 5000, "velocity"),
                 WITHIN("elasticity", "0.3", 0, 1), WITHIN("friction", "0.2", 0, 1),
                 WITHIN("numBounces", "0", 0, 10000), VARIANCE("bounceVariance", "0", 10000, "numBounces"),
                 SIGNED("minSpinSpeed", "0", ENGINE_MAX_DEBRIS_SPIN),
                 SIGNED("maxSpinSpeed", "0", ENGINE_MAX_DEBRIS_SPIN),
                 WITHIN("lifetime", "3", 0, ENGINE_MAX_DEBRIS_SECONDS),
                 VARIANCE("lifetimeVariance", "0", ENGINE_MAX_DEBRIS_SECONDS, "lifetime"),
                 SIGNED("gravModifier", "1", 100), WITHIN("baseRadius", "", 0, 1000), WORDS("fade", "1"),
                 FLAG("staticOnMaxBounce"), FLAG("explodeOnMaxBounce"), EMPTY("shapeFile"), EMPTY("shape"),
                 EMPTY("shapeAsset"), EMPTY("emitters")),
          .unsupported = "explosion terminalVelocity", .ignored = "useRadiusMass texture snapOnMaxBounce ignoreWater"),
    CLASS("ExplosionData", CLASS_EXPLOSION, true, &object,
          FIELDS(EMPTY("particleEmitter"), WITHIN("particleDensity", "10", 0, 100000),
                 WITHIN("particleRadius", "1", 0, 1e4), EMPTY("emitter"), EMPTY("debris"),
                 WITHIN("debrisThetaMin", "0", 0, 180), WITHIN("debrisThetaMax", "90", 0, 180),
                 WITHIN("debrisPhiMin", "0", 0, 360), WITHIN("debrisPhiMax", "360", 0, 360),
                 WITHIN("debrisNum", "1", 0, 1000), WITHIN("debrisVelocity", "2", 0, 5000),
                 WITHIN("debrisVelocityVariance", "0", 0, 5000), EMPTY("subExplosion"),
                 WITHIN("delayMS", "0", 0, MAX_MS), WITHIN("lifetimeMS", "1000", 0, MAX_MS)),
          .unsupported = "shockwave",
          .ignored = "explosionShape explosionShapeAsset sound soundAsset soundFile soundProfile faceViewer "
                    "debrisNumVariance explosionScale playSpeed delayVariance lifetimeVariance times sizes "
                    "shakeCamera camShakeFreq camShakeAmp camShakeDuration camShakeRadius camShakeFalloff "
                    "lightStartRadius lightEndRadius lightStartColor lightEndColor lightStartBrightness "
                    "lightEndBrightness lightNormalOffset offset"),
    CLASS("afxMooringData", CLASS_MOORING, true, &object, .ignored = "displayAxisMarker trackPosOnly networking"),
    CLASS("afxProjectileData", CLASS_PROJECTILE, false, &projectile,
          FIELDS(WORDS("launchDirMethod", "towardPos2Constraint"), EMPTY("launchDirBias"))),
    CLASS("afxMagicMissileData", CLASS_MISSILE, false, .base = &projectile),
    CLASS("afxEffectWrapperData", CLASS_WRAPPER, true, &object,
          FIELDS(EMPTY("effect"), EMPTY("effectName"), EMPTY("constraint"), EMPTY("posConstraint"),
                 EMPTY("orientConstraint"), WORDS("posConstraint2", "camera"), SIGNED_SECONDS("delay", "0"),
                 SIGNED_SECONDS("lifetime", "-1"), SECONDS("fadeInTime", "0"), SECONDS("fadeOutTime", "0"),
                 WITHIN("lifetimeBias", "1", 0, 1000), WITHIN("scaleFactor", "1", 0, 1000),
                 WORDS("effectEnabled", "1"), EMPTY("xfmModifiers"), EMPTY("forcedBBox"),
                 WITHIN("sortPriority", "0", -128, 127), EMPTY("visibilityKeys"), SECONDS("residueLifetime", "0")),
          .unsupported = "isLooping",
          .ignored = "lifeConstraint isConstraintSrc ghostIsConstraintSrc fadeInEase fadeOutEase "
                    "rateFactor loopCount loopGapTime ignoreTimeFactor propagateTimeFactor rankingRange "
                    "levelOfDetailRange lifeConditions execConditions execOffConditions updateForcedBBox "
                    "direction speed mass borrowAltitudes groupIndex inheritGroupTiming"),
    CLASS("afxEffectGroupData", CLASS_GROUP, true, &object,
          FIELDS(WORDS("groupEnabled", "1"), WITHIN("count", "1", 0, 1e9), FLAG("assignIndices"),
                 WITHIN("indexOffset", "0", -128, 255)),
          .ignored = "addEffect delay lifetime fadeInTime fadeOutTime"),
    CLASS("afxPhraseEffectData", CLASS_PHRASE, true, &object,
          FIELDS(SIGNED_SECONDS("duration", "0"), LOOPS("numLoops"), WORDS("phraseType", "triggered")),
          .ignored = "addEffect triggerMask matchType matchState ignoreChoreographerTriggers "
                    "ignoreConstraintTriggers ignorePlayerTriggers onTriggerCommand"),
    CLASS("afxEffectronData", CLASS_EFFECTRON, true, &choreographer,
          FIELDS(SIGNED_SECONDS("duration", "0"), LOOPS("numLoops")), .ignored = "addEffect"),
    CLASS("afxSelectronData", CLASS_SELECTRON, true, &choreographer,
          FIELDS(SIGNED_SECONDS("mainDur", "0"), SIGNED_SECONDS("selectDur", "0"), LOOPS("numMainLoops"), LOOPS("numSelectLoops")),
          .ignored = "addMainEffect addSelectEffect addDeselectEffect deselectDur numDeselectLoops mainRepeats "
                    "selectRepeats deselectRepeats selectionTypeMask selectionTypeStyle"),
    CLASS("afxMagicSpellData", CLASS_SPELL, true, &choreographer,
          FIELDS(SIGNED_SECONDS("castingDur", "0"), SIGNED_SECONDS("deliveryDur", "0"), SIGNED_SECONDS("lingerDur", "0"),
                 LOOPS("numCastingLoops"), LOOPS("numDeliveryLoops"), LOOPS("numLingerLoops"),
                 SECONDS("extraCastingTime", "0"), EMPTY("missile")),
          .ignored = "addCastingEffect addLaunchEffect addDeliveryEffect addImpactEffect addLingerEffect "
                    "extraDeliveryTime extraLingerTime allowMovementInterrupts movementInterruptSpeed "
                    "launchOnServerSignal primaryTargetTypes"),
    CLASS("afxXM_LocalOffsetData", CLASS_LOCAL_OFFSET, true, &weighted,
          FIELDS(WORDS("localOffset", "0 0 0"), FLAG("offsetPos2"))),
    CLASS("afxXM_WorldOffsetData", CLASS_WORLD_OFFSET, true, &weighted,
          FIELDS(WORDS("worldOffset", "0 0 0"), FLAG("offsetPos2"))),
    CLASS("afxXM_SpinData", CLASS_SPIN, true, &weighted,
          FIELDS(WORDS("spinAxis", "0 0 1"), SIGNED("spinAngle", "0", 1e6), SIGNED("spinAngleVariance", "0", 1e6),
                 SIGNED("spinRate", "0", 1e5), SIGNED("spinRateVariance", "0", 1e5))),
    CLASS("afxXM_RandomRotData", CLASS_RANDOM_ROTATION, true, &modifier,
          FIELDS(WORDS("axis", "0 0 1"), SIGNED("thetaMin", "0", 720), SIGNED("thetaMax", "360", 720),
                 SIGNED("phiMin", "0", 1e4), SIGNED("phiMax", "360", 1e4))),
    CLASS("afxXM_PathConformData", CLASS_PATH_CONFORM, true, &weighted,
          FIELDS(EMPTY("paths"), SIGNED("pathMult", "1", 1e5), SIGNED_SECONDS("pathTimeOffset", "0"), FLAG("orientToPath"))),
    CLASS("afxXM_OscillateData", CLASS_OSCILLATE, true, &weighted,
          FIELDS(WITHIN("mask", "1", 0, 255), WORDS("min", "0 0 0"), WORDS("max", "1 1 1"),
                 SIGNED("speed", "1", 1e4), WORDS("localOffset", "1"), WORDS("axis", "0 0 1")),
          .ignored = "additiveScale"),
    CLASS("afxXM_AimData", CLASS_AIM, true, &weighted, FIELDS(FLAG("aimZOnly"))),
    CLASS("afxXM_GroundConformData", CLASS_GROUND_CONFORM, false, &weighted, FIELDS(SIGNED("height", "0", 1e4))),
    CLASS("afxXM_ScaleData", CLASS_SCALE, false, .base = &weighted),
};
// clang-format on

const engine_class_t *engine_class_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcasecmp(classes[i]->name, name) == 0)
            return classes[i];
    return NULL;
}

const class_field_t *engine_class_field(const engine_class_t *class, const char *name) {
    for (; class; class = class->base)
        for (const class_field_t *field = class->fields; field && field->name; field++)
            if (strcasecmp(field->name, name) == 0)
                return field;
    return NULL;
}

static const char *next_word(const char **words, size_t *length) {
    const char *word = *words;
    if (!word || !*word)
        return NULL;
    *length = strcspn(word, " ");
    *words += *length + (word[*length] != 0);
    return word;
}

bool engine_words_have(const char *words, const char *name) {
    size_t length = 0;
    for (const char *word; (word = next_word(&words, &length));)
        if (strncasecmp(word, name, length) == 0 && name[length] == 0)
            return true;
    return false;
}

bool engine_class_has(const engine_class_t *class, const char *name) {
    if (engine_class_field(class, name))
        return true;
    while (class && !engine_words_have(class->unsupported, name) && !engine_words_have(class->ignored, name))
        class = class->base;
    return class != NULL;
}

bool engine_class_derives(const engine_class_t *class, const engine_class_t *base) {
    while (class && class != base)
        class = class->base;
    return class != NULL;
}

class_kind_t engine_class_kind(const engine_class_t *class) {
    return class ? class->kind : CLASS_OTHER;
}

typedef ARRAY_OF(const char *) field_names_t;

static void add_words(arena_t *arena, field_names_t *names, const char *words) {
    size_t length = 0;
    for (const char *word; (word = next_word(&words, &length));)
        ARRAY_PUSH(arena, names, arena_strndup(arena, word, length));
}

const char *const *engine_class_names(arena_t *arena, const engine_class_t *class) {
    field_names_t names = {0};
    for (; class; class = class->base) {
        for (const class_field_t *field = class->fields; field && field->name; field++)
            ARRAY_PUSH(arena, &names, field->name);
        add_words(arena, &names, class->unsupported);
        add_words(arena, &names, class->ignored);
    }
    ARRAY_PUSH(arena, &names, NULL);
    return names.items;
}
