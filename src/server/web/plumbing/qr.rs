use qrcode::QrCode;
use qrcode::render::svg;

/// The link as a QR code, in an SVG of one unit a module. `None` if no code can hold so long a link.
pub fn qr_svg(link: &str) -> Option<String> {
    Some(QrCode::new(link).ok()?.render::<svg::Color>().module_dimensions(1, 1).build())
}
