using System;
using System.Collections.Generic;
using System.Linq;
using PlayGoblin.Core;
using UnityEngine;
using UnityEngine.AI;

namespace PlayGoblin
{
    /// <summary>One game object as a body, and rays at what would stop it.</summary>
    sealed class UnityBody : IBody
    {
        const int MaxHits = 32;
        const float Skin = 0.05f;

        static readonly RaycastHit[] Hits = new RaycastHit[MaxHits];
        static readonly Collider[] Overlaps = new Collider[MaxHits];

        readonly GameObject gameObject;
        readonly CharacterController controller;
        readonly NavMeshAgent agent;
        readonly Collider solid;
        readonly Collider2D flat;
        int? mask;

        public UnityBody(GameObject gameObject)
        {
            (this.gameObject, Path) = (gameObject, Objects.PathOf(gameObject.transform));
            (controller, agent) = (gameObject.GetComponent<CharacterController>(), gameObject.GetComponent<NavMeshAgent>());
            solid = gameObject.GetComponentsInChildren<Collider>().FirstOrDefault(part => !part.isTrigger);
            flat = gameObject.GetComponentsInChildren<Collider2D>().FirstOrDefault(part => !part.isTrigger);
            Is2D = flat != null || (solid == null && gameObject.GetComponentInChildren<SpriteRenderer>() != null);
        }

        public bool Exists => gameObject != null && gameObject.activeInHierarchy;
        public string Path { get; }
        public bool Is2D { get; }
        public Vec Position => Flatten(gameObject.transform.position);
        public double Heading => Is2D ? Math.Atan2(-gameObject.transform.up.x, gameObject.transform.up.y) : Objects.HeadingOf(gameObject.transform);
        public bool? Grounded => controller != null && controller.isGrounded ? true : agent != null && agent.isOnNavMesh ? true : (bool?)null;

        public IEnumerable<string> Hints => new[]
        {
            controller != null || agent != null ? "character" : null,
            Bounds != null ? "solid" : null,
            VirtualDevices.ReadsInput(gameObject) ? "reads_input" : null,
            gameObject.CompareTag("Player") || gameObject.name.IndexOf("player", StringComparison.OrdinalIgnoreCase) >= 0 ? "named" : null,
            gameObject.GetComponentInChildren<Camera>() != null ? "camera" : null,
        }.Where(hint => hint != null);

        public (Vec, Vec)? Box =>
            Bounds is Bounds box
                ? (Flatten(new Vector3(box.center.x, box.min.y, box.center.z)) - Position, Flatten(box.size))
                : ((Vec, Vec)?)null;

        Bounds? Bounds => solid != null ? solid.bounds : flat != null ? flat.bounds : (Bounds?)null;

        int Mask => mask ??= Is2D
            ? Physics2D.GetLayerCollisionMask(gameObject.layer)
            : Enumerable.Range(0, 32).Where(layer => !Physics.GetIgnoreLayerCollision(gameObject.layer, layer)).Aggregate(0, (bits, layer) => bits | 1 << layer);

        public IEnumerable<string> Touching()
        {
            if (!(Bounds is Bounds box))
                return Enumerable.Empty<string>();
            var (centre, size) = (box.center, box.size + Vector3.one * (2 * Skin));
            var near = Is2D
                ? Physics2D.OverlapBoxAll(centre, size, 0, Mask).Where(Stops).Cast<Component>()
                : Physics.OverlapBox(centre, size * 0.5f, Quaternion.identity, Mask, QueryTriggerInteraction.Ignore).Where(Stops);
            return near.Select(part => Objects.PathOf(part.transform));
        }

        public Hit? Cast(Vec from, Vec to, bool fromInside)
        {
            var (start, way) = (from.ToVector(), (to - from).ToVector());
            return Is2D ? Cast2D(start, way, fromInside) : Cast3D(start, way, fromInside) ?? CastAtNavMesh(start, way);
        }

        Hit? Cast3D(Vector3 start, Vector3 way, bool fromInside)
        {
            const QueryTriggerInteraction noTriggers = QueryTriggerInteraction.Ignore;
            if (fromInside && Overlaps.Take(Physics.OverlapSphereNonAlloc(start, 0.001f, Overlaps, Mask, noTriggers)).Any(Stops))
                return new Hit();
            return Hits.Take(Physics.RaycastNonAlloc(start, way.normalized, Hits, way.magnitude, Mask, noTriggers))
                .Where(hit => Stops(hit.collider))
                .OrderBy(hit => hit.distance)
                .Select(hit => (Hit?)new Hit { Distance = hit.distance, Up = hit.normal.y, Moving = hit.rigidbody != null })
                .FirstOrDefault();
        }

        /// <summary>An agent can walk where there is no collider.</summary>
        Hit? CastAtNavMesh(Vector3 start, Vector3 way)
        {
            if (agent == null || way.normalized.y > -0.99f
                || !NavMesh.SamplePosition(start + way * 0.5f, out var hit, way.magnitude / 2, agent.areaMask))
                return null;
            var off = hit.position - start;
            return Mathf.Abs(off.x) + Mathf.Abs(off.z) < Skin ? new Hit { Distance = -off.y, Up = 1 } : (Hit?)null;
        }

        Hit? Cast2D(Vector3 start, Vector3 way, bool fromInside)
        {
            var isFalling = way.y < -Mathf.Abs(way.x);
            return Physics2D.RaycastAll(start, way, way.magnitude, Mask)
                .Where(hit => Stops(hit.collider) && (fromInside || hit.distance > 0))
                .Where(hit => !hit.collider.usedByEffector || (isFalling && hit.distance > 0))
                .Select(hit => (Hit?)new Hit
                {
                    Distance = hit.distance,
                    Up = hit.normal.y,
                    Moving = hit.rigidbody != null && hit.rigidbody.bodyType == RigidbodyType2D.Kinematic,
                })
                .FirstOrDefault();
        }

        bool Stops(Collider part) =>
            !(part is CharacterController) && !part.transform.IsChildOf(gameObject.transform)
            && (part.attachedRigidbody == null || part.attachedRigidbody.isKinematic);

        bool Stops(Collider2D part) =>
            !part.isTrigger && !part.transform.IsChildOf(gameObject.transform)
            && (part.attachedRigidbody == null || part.attachedRigidbody.bodyType != RigidbodyType2D.Dynamic);

        Vec Flatten(Vector3 point) => new Vec(point.x, point.y, Is2D ? 0 : point.z);
    }
}
