use crate::app::{App, check};
use graphify_facts::{EntryPoint, Relation};

const MODELS: &str = r#"//- pets/models.py
from django.db import models
class Living(models.QuerySet):
    def alive(self): return self.filter(gone=False)
class Owner(models.Model):
    name = models.CharField()
    def show(self): pass
    def save(self): pass
class Pet(models.Model):
    name = models.CharField()
    owner = models.ForeignKey("Owner", on_delete=models.CASCADE)
    sitters = models.ManyToManyField(Owner, related_name="wards")
    objects = Living.as_manager()
    def show(self): pass
//- pets/use.py
from django.shortcuts import get_object_or_404
from .models import Owner, Pet
"#;

#[test]
fn patterns_are_composed_through_their_includes() {
    check(
        r#"//- site/urls.py
from django.urls import include, path, re_path
from pets import views
inner = [path("<int:pk>/", views.Detail.as_view())]
urlpatterns = [
    path("pets/", include("pets.urls")),
    path("v1/", include(inner)),
    re_path(r"^old/(?P<slug>[-\w]+)$", views.index),
]
//- pets/urls.py
from django.urls import path
from . import views
app_name = "pets"
urlpatterns = [path("", views.index, name="index")]
//- pets/views.py
from django.views import View
def index(request): pass
class Detail(View):
    def get(self, request, pk): pass
//- pets/tests.py
from django.test import TestCase
from django.urls import reverse
class Pages(TestCase):
    def setUp(self): self.url = "/v1/%d/" % 7
    def test_named(self): self.client.get(reverse("pets:index"))
    def test_field(self): self.client.get(self.url)"#,
        "ANY /pets/ -> index
        ANY /old/{slug} -> index
        GET /v1/{pk}/ -> Detail.get
        Pages.test_named -> ANY /pets/
        Pages.test_field -> GET /v1/{pk}/",
    );
}

#[test]
fn a_router_serves_a_view_sets_actions() {
    check(
        r#"//- api/urls.py
from django.urls import include, path
from rest_framework import routers, viewsets
from rest_framework.decorators import action
class Pets(viewsets.ViewSet):
    def list(self, request): pass
    def destroy(self, request, pk): pass
    @action(detail=True, methods=["post"], url_path="feed")
    def give_food(self, request, pk): pass
router = routers.DefaultRouter()
router.register("pets", Pets, basename="pet")
urlpatterns = [path("api/", include(router.urls))]"#,
        "GET /api/pets/ -> Pets.list \n DELETE /api/pets/{pk}/ -> Pets.destroy \n POST /api/pets/{pk}/feed/ -> Pets.give_food",
    );
}

#[test]
fn types_pass_through_managers_and_relations() {
    let app = App::new(&format!(
        "{MODELS}def fetched(): get_object_or_404(Owner, pk=1).show()
def own(): Pet.objects.alive().first().show()
def forward(pet: Pet): pet.owner.show()
def backward(owner: Owner):
    for pet in owner.pet_set.all(): pet.show()
def named(owner: Owner): owner.wards.get().show()
from django.db.models import QuerySet
def annotated(pets: QuerySet[Pet]): pets.filter().first().show()
def listed():
    for pet in list(Pet.objects.all()): pet.show()"
    ));
    assert_eq!(app.callees("own"), ["Living.alive", "Pet.show"]);
    for (caller, callee) in [
        ("fetched", "Owner"),
        ("forward", "Owner"),
        ("backward", "Pet"),
        ("named", "Pet"),
        ("annotated", "Pet"),
        ("listed", "Pet"),
    ] {
        assert_eq!(app.callees(caller), [format!("{callee}.show")], "{caller}");
    }
}

#[test]
fn a_row_that_another_class_keeps_is_no_column() {
    let app = App::new(&format!(
        "{MODELS}class Case:
    pets = Pet.objects.alive()
    def __init__(self):
        self.made = Owner(name='a')
        self.created = Owner.objects.create(name='a')
    def of_made(self): self.made.show()
    def of_created(self): self.created.show()
    def of_rows(self): self.pets.first().show()"
    ));
    for (caller, callee) in [("of_made", "Owner"), ("of_created", "Owner"), ("of_rows", "Pet")] {
        assert_eq!(app.callees(&format!("Case.{caller}")), [format!("{callee}.show")], "{caller}");
    }
}

#[test]
fn a_lookup_names_each_field_along_it() {
    let app = App::new(&format!(
        "{MODELS}def labelled(): Pet.objects.filter(owner__name__icontains='a')
def ordered(): Owner.objects.order_by('-name')"
    ));
    assert_eq!(app.targets("labelled", Relation::References), ["Owner.name", "Pet", "Pet.objects", "Pet.owner"]);
    assert_eq!(app.targets("ordered", Relation::References), ["Owner", "Owner.name"]);
}

#[test]
fn only_a_models_hooks_are_called_by_django() {
    let app = App::new(MODELS);
    assert_eq!((app.entry("Owner.save"), app.entry("Owner.show")), (Some(EntryPoint::Convention), None));
}

#[test]
fn a_signal_reaches_the_receivers_of_its_sender() {
    check(
        &format!(
            "{MODELS}from django.db.models.signals import post_save
from django.dispatch import Signal, receiver
adopted = Signal()
@receiver(post_save, sender=Pet)
def index(sender): pass
@receiver(adopted)
def cheer(sender): pass
def keep(pet: Pet): pet.save()
def rename(owner: Owner): owner.save()
def adopt(): adopted.send(sender=None)"
        ),
        "keep -event-> index \n adopt -event-> cheer",
    );
}

#[test]
fn views_and_forms_give_the_model_that_they_are_declared_with() {
    let app = App::new(&format!(
        "{MODELS}from django import forms
from django.contrib.auth import get_user_model
from django.views.generic import UpdateView
class PetForm(forms.ModelForm):
    class Meta:
        model = Pet
class Edit(UpdateView):
    model = Pet
    form_class = PetForm
    def get(self, request): self.get_object().show()
    def form_valid(self, form): form.save().show()
    def post(self, request): self.request.user.show()
def everyone(): get_user_model().objects.first().show()
//- manage.py
import os
os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'conf')
//- conf.py
AUTH_USER_MODEL = 'pets.Owner'"
    ));
    for (caller, callee) in
        [("Edit.get", "Pet"), ("Edit.form_valid", "Pet"), ("Edit.post", "Owner"), ("everyone", "Owner")]
    {
        assert_eq!(app.callees(caller), [format!("{callee}.show")], "{caller}");
    }
}

#[test]
fn a_generic_view_runs_its_serializers_hooks_and_a_feed_its_own() {
    let app = App::new(
        "//- urls.py
from django.contrib.syndication.views import Feed
from django.urls import path
from rest_framework import generics, serializers
class PetData(serializers.Serializer):
    def validate_name(self, name): pass
    def shout(self): pass
class Pets(generics.CreateAPIView):
    serializer_class = PetData
class News(Feed):
    def items(self): pass
urlpatterns = [path('news', News())]",
    );
    assert_eq!(app.callees("Pets"), ["PetData.validate_name"]);
    assert_eq!(app.callees("ANY /news"), ["News", "News.items"]);
}
