using System.Collections.Generic;
using System.Linq;
using PlayGoblin.Core;
using UnityEngine;
using UnityEngine.AI;

namespace PlayGoblin
{
    /// <summary>The bodies that could be the player, and the scenery.</summary>
    sealed class UnityWorld : IWorld
    {
        const int CornersOfABox = 24, OpaqueQueues = 2500;

        static readonly string[] BuiltInMeshes = { "Cube", "Sphere", "Capsule", "Cylinder", "Plane", "Quad" };
        static readonly string[] DefaultMaterials = { "Default-Material", "Lit", "DefaultHDMaterial" };

        public (Vec, double)? Camera =>
            UnityEngine.Camera.main is var main && main != null
                ? (main.transform.position.ToVec(), Objects.HeadingOf(main.transform))
                : ((Vec, double)?)null;

        public IEnumerable<IBody> Bodies() =>
            Objects.All<CharacterController>().Cast<Component>()
                .Concat(Objects.All<NavMeshAgent>())
                .Concat(Objects.All<Rigidbody>())
                .Concat(Objects.All<Rigidbody2D>().Where(body => body.bodyType != RigidbodyType2D.Static))
                .Select(part => part.gameObject)
                .Union(GameObject.FindGameObjectsWithTag("Player"))
                .Select(body => new UnityBody(body))
                .OrderBy(body => body.Path, System.StringComparer.Ordinal);

        public IEnumerable<Piece> Scenery()
        {
            foreach (var drawn in Objects.All<MeshRenderer>())
            {
                var filter = drawn.GetComponent<MeshFilter>();
                var (mesh, paint) = (filter != null ? filter.sharedMesh : null, drawn.sharedMaterial);
                if (!drawn.enabled || mesh == null || paint == null)
                    continue;
                var (placement, bounds) = (drawn.transform, drawn.bounds);
                var isSquare = Mathf.Abs(placement.up.y) > 0.999f && Mathf.Abs(placement.right.x * placement.right.z) < 0.01f;
                var moves = drawn.GetComponentInParent<Rigidbody>() != null || drawn.GetComponentInParent<CharacterController>() != null;
                yield return new Piece
                {
                    Path = Objects.PathOf(placement),
                    Min = bounds.min.ToVec(),
                    Max = bounds.max.ToVec(),
                    Shape = (mesh.name, paint.name).GetHashCode(),
                    Paint = paint.name.GetHashCode(),
                    // A build cannot read most meshes, so only plain boxes and planes have known faces.
                    IsSlab = isSquare && !moves && paint.renderQueue <= OpaqueQueues
                        && (mesh.vertexCount <= CornersOfABox || mesh.name == "Plane"),
                    StandIn = BuiltInMeshes.Contains(mesh.name) && DefaultMaterials.Contains(paint.name) ? "basic_shape" : "",
                };
            }
        }
    }
}
