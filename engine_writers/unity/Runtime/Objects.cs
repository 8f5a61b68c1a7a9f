using UnityEngine;

namespace PlayGoblin
{
    /// <summary>Finding and naming things in the scene.</summary>
    static class Objects
    {
        public static T[] All<T>() where T : Object =>
#if UNITY_6000_4_OR_NEWER
            Object.FindObjectsByType<T>(FindObjectsInactive.Exclude);
#else
            Object.FindObjectsByType<T>(FindObjectsSortMode.InstanceID);
#endif

        /// <summary>The same after a reload. Twins of one name are told apart by their order.</summary>
        public static string PathOf(Transform transform)
        {
            var parent = transform.parent;
            var isFirst = parent != null ? parent.Find(transform.name) == transform : GameObject.Find("/" + transform.name) == transform.gameObject;
            var name = isFirst ? transform.name : transform.name + "#" + Core.Json.Write(transform.GetSiblingIndex());
            return parent != null ? PathOf(parent) + "/" + name : name;
        }

        public static Core.Vec ToVec(this Vector3 v) => new Core.Vec(v.x, v.y, v.z);
        public static Vector3 ToVector(this Core.Vec v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
        public static double HeadingOf(Transform transform) => System.Math.Atan2(transform.right.z, transform.right.x);
    }
}
