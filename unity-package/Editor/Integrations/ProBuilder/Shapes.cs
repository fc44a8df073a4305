#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    internal static class Shapes
    {
        private const int MaxPoints = 1000;

        [ToolAction(typeof(ManageProBuilder), "create_shape", Undoable = true, Description = "create_shape puts the pivot at the shape's center.")]
        public static SuccessResponse Create(
            [ToolParameter("Cube, Prism, Plane, Sphere, Cylinder, Cone, Pipe, Torus, Stair, CurvedStair, Arch or Door.")] string shape_type,
            ShapeSizes sizes,
            Placement placement)
        {
            Shape shape = Values.To<Shape>(shape_type, "shape_type");
            return placement.Create(shape.ToString(), sizes.GeneratorOf(shape), _ => { });
        }

        [ToolAction(typeof(ManageProBuilder), "create_poly_shape", Undoable = true)]
        public static SuccessResponse CreateFromOutline(
            [ToolParameter("The outline's corners in order, each [x, y, z].", ShownAs = typeof(double[][]))] JToken points,
            Placement placement,
            [ToolParameter("How high to raise the outline. 0 leaves it flat.")] float extrude_height = 1,
            [ToolParameter("Turn the faces inwards, as for a room.")] bool flip_normals = false)
        {
            List<Vector3> outline = Values.Items(points, "points").Select(point => Limits.Point(point, "points")).ToList();
            // An outline is often given closed, and ProBuilder cannot triangulate a repeated point.
            if (outline.Count > 1 && outline[0].Equals(outline[outline.Count - 1]))
                outline.RemoveAt(outline.Count - 1);
            if (outline.Count is < 3 or > MaxPoints || outline.Distinct().Count() < outline.Count)
                throw Refusals.Invalid($"'points' needs 3 to {MaxPoints} corners, all different.");
            Limits.Signed(extrude_height, "extrude_height");

            return placement.Create("PolyShape", () => ProBuilderMesh.Create(), mesh =>
            {
                PolyShape shape = mesh.gameObject.AddComponent<PolyShape>()!;
                shape.SetControlPoints(outline);
                (shape.extrude, shape.flipNormals) = (extrude_height, flip_normals);
                ActionResult result = shape.CreateShapeFromPolygon();
                if (!result.ToBool())
                    throw MeshEdit.Failure($"fill the outline ({result.notification}). It must enclose an area, and must not cross itself.");
            });
        }

        [ToolParameterGroup]
        internal sealed class Placement
        {
            [ToolParameter("The object's name.", Required = false)]
            public string? name { get; set; }

            [ToolParameter("The new object's parent: an id, path or name.", Required = false)]
            public string? parent { get; set; }

            [ToolParameter("For a new object, its place in its parent. For set_pivot, a point in the world.", Required = false, ShownAs = typeof(double[]))]
            public JToken? position { get; set; }

            [ToolParameter("In degrees: [x, y, z] for a new object, or one number for set_face_uvs.", Required = false, ShownAs = typeof(double[]))]
            public JToken? rotation { get; set; }

            /// <summary>Sets the object up as ProBuilder's menu does by default, without selecting it or moving it into view.</summary>
            public SuccessResponse Create(string defaultName, Func<ProBuilderMesh> generate, Action<ProBuilderMesh> fill)
            {
                Vector3 place = position == null ? Vector3.zero : Limits.Point(position, nameof(position));
                Vector3 angles = rotation == null ? Vector3.zero : Limits.Point(rotation, nameof(rotation));
                GameObject? above = string.IsNullOrEmpty(parent) ? Hierarchy.PrefabRoot : Resolver.GameObject(parent!);
                return Transaction.Run($"Create {Resolver.Shortened(name ?? defaultName)}", transaction =>
                {
                    ProBuilderMesh mesh = generate();
                    GameObject made = mesh.gameObject;
                    made.name = name ?? defaultName;
                    made.transform.SetParent(above == null ? null : above.transform, false);
                    (made.transform.localPosition, made.transform.localRotation) = (place, Quaternion.Euler(angles));
                    transaction.Created(made);

                    made.GetComponent<MeshRenderer>()!.sharedMaterial = BuiltinMaterials.defaultMaterial;
                    fill(mesh);
                    // The build assigns the collider's mesh in a way that keeps it out of a prefab's overrides.
                    made.AddComponent<MeshCollider>()!.sharedMesh = null;
                    MeshEdit.Finish(mesh);
                    var fields = new { gameObjectName = Resolver.Shortened(made.name), instanceId = ObjectIds.Of(made) };
                    return MeshEdit.Reply($"Created '{Resolver.PathOf(made)}'.", mesh, fields);
                });
            }
        }
    }
}
