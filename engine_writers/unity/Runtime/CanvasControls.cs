using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace PlayGoblin
{
    /// <summary>The buttons and texts of uGUI. Points are Unity's: pixels from the bottom left.</summary>
    sealed class CanvasControls
    {
        const float MinAlpha = 0.05f;

        static readonly Regex Harmful = new Regex("Quit|OpenUR[Ll]|OpenLink|Delete");

        readonly List<RaycastResult> hits = new List<RaycastResult>();
        readonly Vector3[] corners = new Vector3[4];
        PointerEventData press;

        public string Focus =>
            EventSystem.current != null && EventSystem.current.currentSelectedGameObject is var selected
            && selected != null && selected.activeInHierarchy && selected.GetComponent<Selectable>() != null
                ? Objects.PathOf(selected.transform)
                : null;

        public IEnumerable<Core.Button> Buttons() =>
            Selectable.allSelectablesArray
                .Where(selectable => selectable is IPointerClickHandler && !IsTextField(selectable) && selectable.IsInteractable())
                .Where(selectable => selectable.GetComponentsInChildren<Graphic>().Any(IsShown))
                .Select(Describe)
                .Where(button => button != null);

        public IEnumerable<(string, string)> Texts() =>
            Objects.All<Graphic>()
                .Where(graphic => TextOf(graphic) != "" && IsShown(graphic))
                .Select(graphic => (Objects.PathOf(graphic.transform), TextOf(graphic)));

        public IEnumerable<(string, object)> Settings() =>
            Objects.All<Graphic>().Where(IsShown)
                .Select(graphic => ("control " + Objects.PathOf(graphic.transform) + " image", (object)(graphic is Image image && image.sprite != null ? image.sprite.name : "")))
                .Concat(Objects.All<Toggle>().Select(toggle => ("setting " + Objects.PathOf(toggle.transform), (object)toggle.isOn)));

        /// <summary>Null where no canvas is on top.</summary>
        public Core.Touch HitTest(Vector2 point)
        {
            if (!(TopAt(point) is RaycastResult hit) || !(hit.module is GraphicRaycaster))
                return null;
            var (top, handler) = (hit.gameObject, ExecuteEvents.GetEventHandler<IPointerClickHandler>(hit.gameObject));
            // A clear sheet under a dialog is that dialog's sibling, or its parent.
            var layer = top.transform.parent != null && top.transform.parent.GetComponent<Canvas>() == null ? top.transform.parent : top.transform;
            var isDrawn = top.GetComponentsInChildren<Graphic>().Any(IsShown)
                || layer.GetComponentsInChildren<Selectable>().Any(other => other.transform.parent == layer && other.transform.GetSiblingIndex() > top.transform.GetSiblingIndex());
            return new Core.Touch
            {
                Top = Objects.PathOf(top.transform),
                Button = handler != null ? Objects.PathOf(handler.transform) : "",
                IsDrawn = isDrawn,
            };
        }

        /// <summary>In the stock module's order, on whatever the hit test finds.</summary>
        public bool Press(Vector2 point, bool down)
        {
            var hit = TopAt(point);
            if (down && hit is RaycastResult top)
            {
                press = new PointerEventData(EventSystem.current) { position = point, pointerCurrentRaycast = top };
                ExecuteEvents.ExecuteHierarchy(top.gameObject, press, ExecuteEvents.pointerEnterHandler);
                press.pointerPress = ExecuteEvents.ExecuteHierarchy(top.gameObject, press, ExecuteEvents.pointerDownHandler);
                press.pointerClick = ExecuteEvents.GetEventHandler<IPointerClickHandler>(top.gameObject);
                return true;
            }
            if (down || press == null)
                return false;
            ExecuteEvents.Execute(press.pointerPress, press, ExecuteEvents.pointerUpHandler);
            if (hit is RaycastResult under && ExecuteEvents.GetEventHandler<IPointerClickHandler>(under.gameObject) == press.pointerClick)
                ExecuteEvents.Execute(press.pointerClick, press, ExecuteEvents.pointerClickHandler);
            press = null;
            return true;
        }

        RaycastResult? TopAt(Vector2 point)
        {
            if (EventSystem.current == null)
                return null;
            EventSystem.current.RaycastAll(new PointerEventData(EventSystem.current) { position = point }, hits);
            return hits.Count > 0 ? hits[0] : (RaycastResult?)null;
        }

        /// <summary>As the canvas's raycaster sees them. Null for a control in the world that no camera sees.</summary>
        List<Vector3> CornersOnScreen(Selectable selectable)
        {
            var canvas = selectable.GetComponentInParent<Canvas>().rootCanvas;
            ((RectTransform)selectable.transform).GetWorldCorners(corners);
            if (canvas.renderMode == RenderMode.ScreenSpaceOverlay || (canvas.renderMode == RenderMode.ScreenSpaceCamera && canvas.worldCamera == null))
                return corners.ToList();
            var camera = canvas.worldCamera != null ? canvas.worldCamera : Camera.main;
            if (camera == null)
                return null;
            var points = corners.Select(corner => camera.WorldToScreenPoint(corner)).ToList();
            // What is behind the camera is projected too, mirrored.
            return points.All(point => point.z >= 0) && points.Any(point => point.z <= camera.farClipPlane) ? points : null;
        }

        Core.Button Describe(Selectable selectable)
        {
            if (!(CornersOnScreen(selectable) is List<Vector3> points))
                return null;
            var (left, top) = (points.Min(point => point.x), points.Max(point => point.y));
            var onClick = selectable is Button button ? button.onClick : null;
            var handlers = Enumerable.Range(0, onClick?.GetPersistentEventCount() ?? 0).Select(i => onClick.GetPersistentMethodName(i));
            return new Core.Button
            {
                Path = Objects.PathOf(selectable.transform),
                Label = selectable.GetComponentsInChildren<Graphic>().Select(TextOf).FirstOrDefault(text => text != "") ?? selectable.name,
                Left = left,
                Top = Screen.height - top,
                Width = points.Max(point => point.x) - left,
                Height = top - points.Min(point => point.y),
                Toggle = selectable is Toggle,
                Harm = handlers.FirstOrDefault(name => Harmful.IsMatch(name)) ?? "",
                Wired = IsWired(selectable, onClick),
            };
        }

        /// <summary>Listeners that a script added are private. Where they cannot be counted, nothing is said.</summary>
        static bool? IsWired(Selectable selectable, UnityEvent onClick)
        {
            if (selectable.GetType() != typeof(Button) || onClick.GetPersistentEventCount() > 0 || selectable.GetComponents<IEventSystemHandler>().Length > 1)
                return true;
            var calls = typeof(UnityEventBase).GetField("m_Calls", BindingFlags.Instance | BindingFlags.NonPublic)?.GetValue(onClick);
            return calls?.GetType().GetProperty("Count")?.GetValue(calls) is int count ? count > 0 : (bool?)null;
        }

        /// <summary>A click only places its caret, which would read as a dead button.</summary>
        static bool IsTextField(Selectable selectable) =>
#if PLAYGOBLIN_TMP
            selectable is TMPro.TMP_InputField ||
#endif
            selectable is InputField;

        static bool IsShown(Graphic graphic) =>
            graphic.isActiveAndEnabled && graphic.canvas != null && !graphic.canvasRenderer.cull
            && graphic.color.a * graphic.canvasRenderer.GetInheritedAlpha() > MinAlpha;

        static string TextOf(Graphic graphic) => (graphic switch
        {
#if PLAYGOBLIN_TMP
            TMPro.TMP_Text text => text.GetParsedText(),
#endif
            Text text => text.text,
            _ => null,
        } ?? "").Trim();
    }
}
